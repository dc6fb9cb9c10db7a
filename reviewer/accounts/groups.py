import re
from collections.abc import Iterable

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import AddedGroup
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid
from spans.models import EVERYONE, Group

_VALID_NAME = re.compile(r"\w[\w .&/@:-]{0,63}")


def group_name(typed: str) -> str:
    """Letter case and stray spaces never make a different group."""
    return " ".join(typed.lower().split())


def valid_group_names(typed: Iterable[str]) -> set[str]:
    names = set(map(group_name, typed))
    for name in names:
        if not _VALID_NAME.fullmatch(name):
            raise Invalid(
                f"{name!r} is not a group name: use up to 64 letters, digits, spaces and "
                "- _ . & / @ :, and give each group separately."
            )
    return names


def ensure_groups(typed: Iterable[str]) -> list[Group]:
    groups = [Group(name=name) for name in sorted(valid_group_names(typed))]
    return Group.objects.bulk_create(groups, ignore_conflicts=True)


@transaction.atomic
def add_group(*, actor: Actor, name: str) -> Group:
    require(actor, Permission.ADMINISTER)
    (name,) = valid_group_names([name])
    group, created = Group.objects.get_or_create(name=name)
    if not created or name == EVERYONE:
        raise Conflict(f"A group is already called {name!r}.")
    record_settings(actor, AddedGroup.objects.create(group=group))
    return group
