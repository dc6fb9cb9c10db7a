"""Actions on people."""

import re
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, may, require
from reviewer.accounts.credentials import end_access, locked
from reviewer.accounts.groups import ensure_groups
from reviewer.accounts.models import Person, Role
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid
from spans.models import EVERYONE


def holding(role: Role) -> Q:
    # SQLite cannot look inside a JSON list, but both databases can search its text.
    return Q(roles__icontains=f'"{role}"')


ACTIVE_ADMINS = holding(Role.ADMIN) & Q(is_active=True)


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
    return Person.objects.filter(ACTIVE_ADMINS).exists()


@transaction.atomic
def add_person(
    *, actor: Actor, name: str, roles: Iterable[str], groups: Iterable[str] = ()
) -> Person:
    require(actor, Permission.ADMINISTER)
    person = Person(username=valid_name(name))
    _lock(ACTIVE_ADMINS)  # So that two who add the same name take turns.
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
    person = locked_with_admins(person)
    was_admin = may(person, Permission.ADMINISTER)
    if person.sso_identity and (roles is not None or groups is not None):
        raise Conflict(f"{person.username} gets roles and groups from single sign-on.")
    grant(person, roles=roles, groups=groups)
    if active is not None:
        person.is_active = active
    person.save()
    if was_admin and not has_admin():
        raise Conflict(f"{person.username} is the last admin. Make someone else an admin first.")
    if active is False:
        end_access(actor, person)
    record_settings(actor, person)
    return person


def locked_with_admins(person: Person) -> Person:
    """Locks every admin too, in one order, so that two cannot remove each other at once."""
    return _lock(ACTIVE_ADMINS | Q(pk=person.pk))[person.pk]


def _lock(people: Q) -> dict[int, Person]:
    rows = Person.objects.filter(people).order_by("pk")
    return {row.pk: row for row in rows.select_for_update(no_key=True)}


def grant(person: Person, *, roles: Iterable[str] | None, groups: Iterable[str] | None) -> None:
    """The caller holds the person's lock, saves them and records the change."""
    if roles is not None:
        person.roles = sorted({Role(role).value for role in roles})
    if groups is not None:
        person.groups.set(ensure_groups([EVERYONE, *groups]))
        vars(person).pop("group_names", None)


@transaction.atomic
def set_password(*, actor: Person, password: str) -> Person:
    person = locked(actor)
    if person.sso_identity:
        raise Conflict("You use single sign-on, so you have no password here.")
    person.set_password(password)
    person.password_set_at = timezone.now()
    person.save()
    record_settings(actor, person)
    return person
