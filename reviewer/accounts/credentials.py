"""API tokens and one-time links. Each is shown once, and only its hash is kept."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from hashlib import sha256
from typing import TypeVar, cast

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, access_assistant, require
from reviewer.accounts.models import Assistant, Person, SignInLink, Token
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Forbidden, Invalid, NotFound
from spans.compiled import compiled

LINK_LIFETIME = timedelta(days=3)

Holder = TypeVar("Holder", bound=Person | Assistant)


class DeadLink(Forbidden):
    def __init__(self) -> None:
        super().__init__("This link has been used or has expired. Ask an admin for a new one.")


def locked(holder: Holder) -> Holder:
    """A fresh copy. The holder's lock also guards their tokens and links."""
    rows = holder.__class__.objects  # Not `type`: a request's user is a lazy proxy.
    return cast(Holder, rows.select_for_update(no_key=True).get(pk=holder.pk))


def digest(secret: str) -> str:
    # These secrets are long and random, so a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()


@transaction.atomic
def issue_token(*, actor: Actor, holder: Person | Assistant, name: str = "") -> str:
    _require_charge_of(actor, holder)
    holder, name = locked(holder), " ".join(name.split())
    if len(name) > 100 or not name.isprintable():
        raise Invalid("A token's name is up to 100 printable characters.")
    if isinstance(holder, Person):
        _require_access(holder)
    secret = f"cd_{secrets.token_urlsafe(32)}"
    token = holder.tokens.create(digest=digest(secret), name=name, issued_by=_issuer(actor))
    record_settings(actor, token)
    return secret


def live_tokens(actor: Actor, holder: Person | Assistant) -> QuerySet[Token]:
    _require_charge_of(actor, holder)
    return holder.tokens.filter(is_revoked=False).select_related("issued_by").order_by("-pk")


@transaction.atomic
def revoke_token(*, actor: Actor, holder: Person | Assistant, token_id: int) -> None:
    _require_charge_of(actor, holder)
    tokens = locked(holder).tokens.filter(pk=token_id)
    if not tokens.exists():
        raise NotFound("token")
    revoke(actor, tokens.filter(is_revoked=False))


@transaction.atomic
def revoke_tokens(*, actor: Actor, holder: Person | Assistant) -> None:
    revoke(actor, live_tokens(actor, locked(holder)))


def token_holder(secret: str) -> Person | Assistant | None:
    match _valid_tokens(digest(secret)):
        case [Token(person=Person(is_active=True) as person)]:
            return person
        case [Token(assistant=Assistant() as assistant)]:
            return assistant
    return None


@compiled
def _valid_tokens(digest: str) -> QuerySet[Token]:
    tokens = Token.objects.filter(digest=digest, is_revoked=False)
    return tokens.select_related("person", "assistant")


@transaction.atomic
def issue_link(*, actor: Actor, person: Person | None) -> str:
    require(actor, Permission.ADMINISTER)
    if person:
        person = locked(person)
        _require_access(person)
        if person.sso_identity:
            raise Invalid(f"{person.username} uses single sign-on, which a link would bypass.")
    secret = secrets.token_urlsafe(32)
    link = SignInLink.objects.create(
        digest=digest(secret),
        person=person,
        issued_by=_issuer(actor),
        expires_at=timezone.now() + LINK_LIFETIME,
    )
    record_settings(actor, link)
    page = "accounts:link" if person else "accounts:welcome"
    return f"{settings.PUBLIC_URL}{reverse(page, args=[secret])}"


def pending_links() -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(used_at=None, is_revoked=False, expires_at__gt=timezone.now())


def recent_links(person: Person) -> QuerySet[SignInLink]:
    return person.links.select_related("issued_by").order_by("-pk")[:10]


@transaction.atomic
def revoke_link(*, actor: Actor, person: Person, link_id: int) -> None:
    require(actor, Permission.ADMINISTER)
    link = locked(person).links.filter(pk=link_id).first()
    if link is None:
        raise NotFound("link")
    if link.used_at:
        raise Conflict(f"That link has been used. To shut {person.username} out, deactivate them.")
    revoke(actor, pending_links().filter(pk=link_id))


def person_invited_by(secret: str) -> Person:
    link = pending_links().filter(digest=digest(secret), person__is_active=True).first()
    if link is None or link.person is None:
        raise DeadLink
    return link.person


@transaction.atomic
def use_link(secret: str) -> Person:
    person = locked(person_invited_by(secret))
    link = spend_link(secret)
    if person.last_login and link.issued_by_id:
        # The admin could be using it themselves, so the owner must be unable to miss it.
        person.set_unusable_password()
        person.password_set_at, person.recovered_at = None, link.used_at
        person.sign_outs += 1
        person.save()
        record_settings(person, person)
    record_settings(person, link)
    return person


def is_from_an_admin(secret: str) -> bool:
    return SignInLink.objects.filter(digest=digest(secret), issued_by__isnull=False).exists()


def spend_link(secret: str) -> SignInLink:
    if not pending_links().filter(digest=digest(secret)).update(used_at=timezone.now()):
        raise DeadLink
    return SignInLink.objects.get(digest=digest(secret))


def end_links(actor: Actor, person: Person) -> None:
    revoke(actor, pending_links().filter(person=person))


def end_access(actor: Actor, person: Person) -> None:
    """Ends their sessions, links and tokens for good. The caller holds the person's lock."""
    person.sign_outs += 1
    person.save(update_fields=["sign_outs"])
    end_links(actor, person)
    revoke(actor, person.tokens.filter(is_revoked=False))


def revoke(actor: Actor, credentials: Iterable[Token | SignInLink]) -> None:
    for credential in credentials:
        credential.is_revoked = True
        credential.save()
        record_settings(actor, credential)


def _require_charge_of(actor: Actor, holder: Person | Assistant) -> None:
    if isinstance(holder, Assistant):
        access_assistant(actor, holder.pk)
    elif actor != holder:
        require(actor, Permission.ADMINISTER)


def _require_access(person: Person) -> None:
    if not person.is_active:
        raise Invalid(f"{person.username} is deactivated. Reactivate them first.")
    if person.sso_identity and not person.roles:
        raise Invalid(f"Single sign-on no longer gives {person.username} a role.")


def _issuer(actor: Actor) -> Person | None:
    return actor if isinstance(actor, Person) else None
