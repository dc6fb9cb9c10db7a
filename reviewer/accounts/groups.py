import re
from collections.abc import Iterable

from reviewer.refusals import Invalid
from spans.models import Group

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
