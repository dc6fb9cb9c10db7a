"""Actions that follow from what the provider says. The ledger names the system as their actor."""

from django.db import transaction

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.accounts.credentials import end_access, end_links, locked
from reviewer.accounts.models import Person, Role
from reviewer.accounts.people import find_person, grant, valid_name
from reviewer.accounts.sso.identity import Identity
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Forbidden
from spans.models import EVERYONE

NO_ROLE = "None of your groups at the provider has a role in Claimdesk. Ask an admin for one."


def admit(identity: Identity) -> Person:
    person = _follow_provider(identity)  # Committed first: a refusal must not undo a removal.
    if person is None or not person.roles:
        raise Forbidden(NO_ROLE)
    if not person.is_active:
        raise Forbidden("This account is closed. An admin can open it again.")
    return person


@transaction.atomic
def connect(*, actor: Person, identity: Identity) -> Person:
    """Hands a local account over to the provider. Its owner has proved both sides."""
    person = locked(actor)
    if person.sso_identity or Person.objects.filter(sso_identity=identity.key).exists():
        raise Conflict("That sign-in, or this account, is already connected.")
    if not identity.roles:
        raise Forbidden(NO_ROLE)
    if Role.ADMIN in person.roles and Role.ADMIN not in identity.roles:
        raise Conflict("The provider does not make you an admin. Give up that role first.")
    person.sso_identity, person.password_set_at = identity.key, None
    person.set_unusable_password()
    grant(person, roles=identity.roles, groups=identity.groups)
    person.save()
    end_links(actor, person)
    record_settings(actor, person)
    return person


@transaction.atomic
def disconnect(*, actor: Actor, person: Person) -> Person:
    """Makes the account local again. It keeps its roles and groups, and needs a link to get in."""
    require(actor, Permission.ADMINISTER)
    person = locked(person)
    if person == actor:
        raise Conflict("You would have no way back in. Ask another admin to disconnect you.")
    if person.sso_identity:
        person.sso_identity = ""
        person.sign_outs += 1
        person.save()
        record_settings(actor, person)
    return person


@transaction.atomic
def _follow_provider(identity: Identity) -> Person | None:
    person = Person.objects.select_for_update(no_key=True).filter(sso_identity=identity.key).first()
    if person is None and not identity.roles:
        return None
    person = person or _newcomer(identity)
    groups = identity.groups if identity.roles else frozenset()
    if (frozenset(person.roles), person.group_names) == (identity.roles, groups | {EVERYONE}):
        return person
    grant(person, roles=identity.roles, groups=groups)
    if not identity.roles:
        end_access(OPERATOR, person)
    person.save()
    record_settings(OPERATOR, person)
    return person


def _newcomer(identity: Identity) -> Person:
    if find_person(identity.name):
        raise Conflict(
            "An account already has your name. If it is yours, sign in with its password and "
            "connect single sign-on on your account page."
        )
    person = Person(username=valid_name(identity.name), sso_identity=identity.key)
    person.set_unusable_password()
    person.save()
    return person
