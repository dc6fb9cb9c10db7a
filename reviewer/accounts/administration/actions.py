"""What an admin does in one step, out of the smaller actions."""

from collections.abc import Iterable

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person
from reviewer.accounts.people import add_person, change_person, locked_with_admins
from reviewer.refusals import Invalid
from spans.models import EVERYONE, Group


@transaction.atomic
def invite(
    *, actor: Actor, name: str, roles: Iterable[str], groups: Iterable[str]
) -> tuple[Person, str]:
    person = add_person(actor=actor, name=name, roles=roles, groups=groups)
    return person, issue_link(actor=actor, person=person)


@transaction.atomic
def set_membership(*, actor: Actor, person: Person, group: Group, member: bool) -> None:
    require(actor, Permission.ADMINISTER)
    if group.name == EVERYONE:
        raise Invalid(f"Everyone is always in {EVERYONE!r}.")
    person = locked_with_admins(person)
    groups = person.group_names | {group.name} if member else person.group_names - {group.name}
    change_person(actor=actor, person=person, groups=groups)
