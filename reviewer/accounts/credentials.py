"""API tokens and one-time links. Each is shown once, and only its hash is kept."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.accounts.models import Assistant, Person, Role, SignInLink, Token
from reviewer.accounts.people import add_person, has_admin
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Forbidden, Invalid

LINK_LIFETIME = timedelta(days=3)


class DeadLink(Forbidden):
    def __init__(self) -> None:
        super().__init__("This link has been used or has expired. Ask an admin for a new one.")


@transaction.atomic
def issue_token(*, actor: Actor, holder: Person | Assistant) -> str:
    _require_charge_of(actor, holder)
    secret = f"cd_{secrets.token_urlsafe(32)}"
    record_settings(actor, holder.tokens.create(digest=_digest(secret)))
    return secret


@transaction.atomic
def revoke_tokens(*, actor: Actor, holder: Person | Assistant) -> None:
    _require_charge_of(actor, holder)
    for token in holder.tokens.select_for_update().filter(is_revoked=False):
        token.is_revoked = True
        token.save()
        record_settings(actor, token)


def token_holder(secret: str) -> Person | Assistant | None:
    tokens = Token.objects.filter(digest=_digest(secret), is_revoked=False)
    match tokens.select_related("person", "assistant").first():
        case Token(person=Person(is_active=True) as person):
            return person
        case Token(assistant=Assistant() as assistant):
            return assistant
    return None


@transaction.atomic
def issue_link(*, actor: Actor, person: Person | None) -> str:
    require(actor, Permission.ADMINISTER)
    if person and not person.is_active:
        raise Invalid(f"{person.username} is deactivated, so no link would sign them in.")
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + LINK_LIFETIME
    link = SignInLink.objects.create(digest=_digest(secret), person=person, expires_at=expires_at)
    record_settings(actor, link)
    page = "accounts:link" if person else "accounts:welcome"
    return f"{settings.PUBLIC_URL}{reverse(page, args=[secret])}"


def person_invited_by(secret: str) -> Person:
    link = _live_links(secret).filter(person__is_active=True).first()
    if link is None or link.person is None:
        raise DeadLink
    return link.person


def use_link(secret: str) -> Person:
    person = person_invited_by(secret)
    used, _ = _live_links(secret).delete()
    if not used:
        raise DeadLink
    return person


def check_welcome_link(secret: str) -> None:
    if has_admin() or not _live_links(secret).filter(person=None).exists():
        raise DeadLink


@transaction.atomic
def create_first_admin(*, secret: str, name: str, password: str) -> Person:
    check_welcome_link(secret)
    used, _ = SignInLink.objects.filter(person=None).delete()
    if not used:
        raise DeadLink
    person = add_person(actor=OPERATOR, name=name, roles=[Role.ADMIN, Role.LEAD])
    person.set_password(password)
    person.save(update_fields=["password"])
    return person


def _require_charge_of(actor: Actor, holder: Person | Assistant) -> None:
    is_person = isinstance(holder, Person)
    require(actor, Permission.ADMINISTER if is_person else Permission.MANAGE_ASSISTANTS)


def _live_links(secret: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now())


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()
