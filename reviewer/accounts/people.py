"""Actions on people."""

import re
from collections.abc import Iterable

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.groups import ensure_groups
from reviewer.accounts.models import Person, Role
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid
from spans.models import EVERYONE


def valid_name(typed: str) -> str:
    name = " ".join(Person.normalize_username(typed).split())
    if not 0 < len(name) <= 150 or not name.isprintable():
        raise Invalid("A name is 1 to 150 printable characters.")
    return name


def name_pattern(name: str) -> str:
    """For `iregex`: on SQLite, `iexact` knows the case of ASCII letters only."""
    return f"^{re.escape(name)}$"


def find_person(name: str) -> Person | None:
    return Person.objects.filter(username__iregex=name_pattern(valid_name(name))).first()


def person_named(name: str) -> Person:
    if person := find_person(name):
        return person
    raise Invalid(f"Nobody is called {name!r}. Add them with `claimdesk user add`.")


def has_admin() -> bool:
    everyones_roles = Person.objects.filter(is_active=True).values_list("roles", flat=True)
    return any(Role.ADMIN in roles for roles in everyones_roles)


@transaction.atomic
def add_person(
    *, actor: Actor, name: str, roles: Iterable[str], groups: Iterable[str] = ()
) -> Person:
    require(actor, Permission.ADMINISTER)
    person = Person(username=valid_name(name))
    if find_person(name):
        raise Conflict(f"Someone is already called {person.username!r}.")
    person.set_unusable_password()
    person.save()
    return change_person(actor=actor, person=person, roles=roles, groups=groups)


@transaction.atomic
def change_person(
    *,
    actor: Actor,
    person: Person,
    roles: Iterable[str] | None = None,
    groups: Iterable[str] | None = None,
    active: bool | None = None,
) -> Person:
    """Replaces whatever is given, and leaves the rest."""
    require(actor, Permission.ADMINISTER)
    person = Person.objects.select_for_update(no_key=True).get(pk=person.pk)
    if roles is not None:
        person.roles = sorted({Role(role).value for role in roles})
    if groups is not None:
        person.groups.set(ensure_groups([EVERYONE, *groups]))
    if active is not None:
        person.is_active = active
    person.save()
    record_settings(actor, person)
    return person
