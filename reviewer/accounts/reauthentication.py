"""Signing in again, before a signature. An ordinary sign-in or a one-time link does not count."""

from datetime import datetime, timedelta
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from reviewer.accounts.models import Confirmation, Person
from reviewer.refusals import Forbidden

PASSWORD, PASSWORD_AND_CODE, SINGLE_SIGN_ON = "password", "password and code", "single sign-on"

LIFETIME = timedelta(minutes=5)
HOLD_AFTER_RECOVERY = timedelta(hours=24)
SESSION_KEY = "confirmation"


def confirmed_by(request: HttpRequest) -> str | None:
    """How this browser's person proved who they are in the last five minutes, if they did."""
    return _standing(request).values_list("method", flat=True).first()


def spend_confirmation(request: HttpRequest) -> None:
    """Refuses when there is none left. Call it in the transaction that signs, before the ledger:
    then two racing requests give one signature, and a refused one spends nothing."""
    spent, _ = _standing(request).delete()
    if not spent:
        raise Forbidden("Sign in again first. Each time counts once, within five minutes.")


def confirm_path(next_path: str) -> str:
    return f"{reverse('accounts:confirm')}?{urlencode({'next': next_path})}"


def note_confirmation(request: HttpRequest, person: Person, method: str) -> None:
    if held_until(person):
        raise Forbidden("An admin's link reset this account less than a day ago.")
    Confirmation.objects.filter(person=person).delete()
    confirmation = Confirmation.objects.create(person=person, method=method, at=timezone.now())
    request.session[SESSION_KEY] = confirmation.pk


def held_until(person: Person) -> datetime | None:
    """An admin can take an account by a link. Its owner gets a day to notice, before it signs."""
    until = person.recovered_at + HOLD_AFTER_RECOVERY if person.recovered_at else None
    return until if until and until > timezone.now() else None


def _standing(request: HttpRequest) -> QuerySet[Confirmation]:
    if SESSION_KEY not in request.session:
        return Confirmation.objects.none()
    return Confirmation.objects.filter(
        pk=request.session[SESSION_KEY], person=request.user.pk, at__gt=timezone.now() - LIFETIME
    )
