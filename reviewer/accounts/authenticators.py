"""Actions on the second step: an authenticator app, its recovery codes, and who must have one."""

import secrets

from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.credentials import digest, locked
from reviewer.accounts.models import Person, SignInPolicy
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid

RECOVERY_CODES = 10


class WrongCode(Invalid):
    def __init__(self) -> None:
        super().__init__("That code is wrong, or has been used. Wait for the app's next one.")


def code_is_required() -> bool:
    return SignInPolicy.objects.filter(require_code=True).exists()


@transaction.atomic
def require_codes(*, actor: Actor, required: bool) -> None:
    require(actor, Permission.ADMINISTER)
    policy, _ = SignInPolicy.objects.update_or_create(pk=1, defaults={"require_code": required})
    record_settings(actor, policy)


@transaction.atomic
def enrol(*, actor: Person, secret: str, code: str) -> list[str]:
    """Returns the recovery codes, which are shown once."""
    person = locked(actor)
    if person.authenticator:
        raise Conflict("You already have an authenticator app. Remove it to set up another.")
    step = _step_of(code, secret)
    if step is None:
        raise WrongCode
    person.authenticator, person.last_code_step = secret, step
    return _give_recovery_codes(person)


@transaction.atomic
def spend_code(*, actor: Person, code: str) -> Person:
    """Accepts a code from the app or a recovery code, each only once."""
    person = locked(actor)
    step = _step_of(code, person.authenticator)
    if step and step > person.last_code_step:
        person.last_code_step = step
        person.save()
    elif digest(_bare(code)) in person.recovery_codes:
        person.recovery_codes.remove(digest(_bare(code)))
        person.save()
        record_settings(actor, person)
    else:
        raise WrongCode
    return person


@transaction.atomic
def renew_recovery_codes(*, actor: Person, code: str) -> list[str]:
    return _give_recovery_codes(spend_code(actor=actor, code=code))


@transaction.atomic
def remove_authenticator(*, actor: Person, code: str) -> None:
    _forget_authenticator(actor, spend_code(actor=actor, code=code))


@transaction.atomic
def reset_authenticator(*, actor: Actor, person: Person) -> None:
    """For a lost phone, which may also be signed in."""
    require(actor, Permission.ADMINISTER)
    if person == actor:
        raise Conflict("Removing your own app takes a code. Do it on your account page.")
    person = locked(person)
    if person.authenticator:
        person.sign_outs += 1
        _forget_authenticator(actor, person)


def _forget_authenticator(actor: Actor, person: Person) -> None:
    person.authenticator, person.recovery_codes = "", []
    person.save()
    record_settings(actor, person)


def _give_recovery_codes(person: Person) -> list[str]:
    codes = ["-".join(secrets.token_hex(2) for _ in range(5)) for _ in range(RECOVERY_CODES)]
    person.recovery_codes = [digest(_bare(code)) for code in codes]
    person.save()
    record_settings(person, person)
    return codes


def _step_of(code: str, secret: str) -> int | None:
    from reviewer.accounts import totp  # Its libraries are slow to import.

    return totp.step_of(_bare(code), secret=secret, now=timezone.now())


def _bare(code: str) -> str:
    return "".join(code.lower().replace("-", "").split())
