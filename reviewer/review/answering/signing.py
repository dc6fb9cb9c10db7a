"""A lead's signature on a whole high-risk answer."""

from collections.abc import Callable
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.release import Hold, release_of
from reviewer.answers.status import Status
from reviewer.refusals import Conflict, Forbidden
from reviewer.review import seen
from reviewer.review.answering.signers import Parts
from reviewer.review.dockets import Docket, lock_answer
from reviewer.review.events import ANSWER_SIGNED
from reviewer.review.models import SignOff
from reviewer.review.state import counted_decisions, derive, restate

MEANING = (
    "I have read this whole answer, the evidence for each claim and the decisions on it, "
    "and I approve its release."
)


class AnswerMoved(Conflict):
    def __init__(self) -> None:
        super().__init__("Its evidence or decisions changed while you were reading. Read it again.")


@transaction.atomic
def sign_off(*, actor: Person, answer_id: UUID, shown: str, prove: Callable[[], str]) -> SignOff:
    """`shown` is the `fingerprint` of what they read.

    `prove` spends their fresh sign-in and names its method, or refuses. It is called last, so a
    signature that is refused for another cause spends nothing.
    """
    require(actor, Permission.SIGN_OFF)
    docket = lock_answer(actor, answer_id)
    dossier, now_shown = docket.dossier, fingerprint(docket)
    answer, state = dossier.answer, dossier.answer.state
    held = SignOff.objects.get(pk=state.sign_off_id) if state.sign_off_id else None
    if held and held.person_id == actor.pk:  # A second click.
        return held
    if causes := obstacles(dossier, Entitlements()):
        raise Conflict(" ".join(causes))
    if bar := Parts([answer]).bar(actor, answer):
        raise Forbidden(f"{bar.label} Another lead must sign it.")
    if shown != now_shown:
        raise AnswerMoved

    signed = SignOff.objects.create(
        answer_id=answer.id,
        person=actor,
        at=dossier.as_of,
        name=actor.username,
        meaning=MEANING,
        method=prove(),
        decisions=counted_decisions(derive(dossier, docket.history)),
    )
    state.sign_off_id, state.signed_decisions = signed.id, signed.decisions
    restate(actor, docket, {ANSWER_SIGNED: {signed.id: [signed]}})
    return signed


def fingerprint(docket: Docket) -> str:
    """Of all that can change on a signer's page. It brings the state in memory up to date."""
    dossier = docket.dossier
    derive(dossier, docket.history)
    claims = [
        {
            "evidence": seen.shown(dossier, entry.evidence),
            "decisions": [(each.id, each.is_undone) for each in docket.history[entry.claim.id]],
        }
        for entry in dossier.entries
    ]
    return seen.fingerprint([dossier.answer.id, MEANING, claims])


def obstacles(dossier: Dossier, entitlements: Entitlements) -> list[str]:
    """Why nobody may sign it now. A signature is always the last thing that a release needs."""
    state = dossier.answer.state
    if state.sign_off_id:
        return ["It is already signed."]
    if state.status != Status.AWAITING_SIGNOFF:
        return [
            f"It is not awaiting sign-off. Its status is: {Status(state.status).label.lower()}."
        ]
    holds = release_of(dossier, entitlements).holds
    return [hold.label for hold in holds if hold != Hold.NOT_APPROVED]
