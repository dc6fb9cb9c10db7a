"""Handing out claims. A lease only keeps reviewers apart, so it leaves no trace in the ledger."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import access_answer, access_claim, audiences_of
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.status import State
from reviewer.refusals import Conflict, NotFound
from reviewer.review import seen
from reviewer.review.dockets import lock_claim
from reviewer.review.models import Decision, Lane, Skip, Slot
from reviewer.review.outcome import Outcome
from reviewer.review.queue import EVERYTHING, QueueFilter, decidable_by, free_for, next_slot
from reviewer.review.slots import owed_slots
from spans.compiled import Change, compiled, compiled_update

LEASE_TIME = timedelta(minutes=5)


@dataclass(frozen=True)
class Lease:
    dossier: Dossier
    entry: Entry
    lane: str
    seen: str


def take_next(
    *, actor: Person, wanted: QueueFilter = EVERYTHING, after: Dossier | None = None
) -> Lease | None:
    """Asking again without deciding gives the same claim.

    `after` is the answer just acted on, which need not be loaded again for its next claim.
    """
    last_answer = after.answer.id if after else _last_answer(actor)
    while slot := next_slot(actor, wanted, after=last_answer):
        if lease := _take(actor, slot):
            if after and slot.answer_id == last_answer:
                return _hand_over(actor, after, slot, lease)
            try:
                return _hand_over(actor, access_answer(actor, slot.answer_id), slot, lease)
            except NotFound:  # Its audience has just narrowed.
                _release(actor, slot.claim_id)
    return None


def take_claim(*, actor: Person, claim_id: UUID) -> Lease:
    slots = decidable_by(actor).filter(claim=claim_id).order_by("pk")
    dossier = access_claim(actor, claim_id)
    if dossier.entry(claim_id).state == State.UNREVIEWED:
        _open_unowed_review(actor, claim_id)
    free = slots.filter(free_for(actor, timezone.now()))
    for slot in sorted(free, key=lambda slot: slot.holder_id != actor.pk):
        if lease := _take(actor, slot):
            return _hand_over(actor, dossier, slot, lease)
    if slots.exists():
        raise Conflict("Someone else is reviewing this claim right now.")
    state = dossier.entry(claim_id).state
    if state in (State.PENDING, State.STALE) and Slot.objects.filter(claim=claim_id).exists():
        if dossier.answer.issued_by_id == actor.pk:
            raise Conflict("You issued this high-risk answer, so others must review it.")
        raise Conflict("You have decided this claim. It is waiting for a second reviewer.")
    if dossier.answer.state.is_retired:
        raise Conflict("This answer is retired, so its claims need no review.")
    if dossier.answer.state.replaced_by_id:
        raise Conflict("A corrected answer has replaced this one. Review its claims instead.")
    raise Conflict(f"This claim is not waiting for you. It is: {state.label.lower()}.")


def renew(*, actor: Person, claim_id: UUID) -> bool:
    require(actor, Permission.REVIEW)
    held = Slot.objects.filter(claim=claim_id, holder=actor, audience__in=audiences_of(actor))
    return bool(held.update(expires_at=timezone.now() + LEASE_TIME))


@transaction.atomic
def skip(*, actor: Person, claim_id: UUID) -> Dossier:
    """Hides the claim from this person for the day, and frees it for others."""
    require(actor, Permission.REVIEW)
    dossier, today = access_claim(actor, claim_id), timezone.localdate()
    Skip.objects.filter(person=actor, day__lt=today).delete()
    Skip.objects.bulk_create(
        [Skip(person=actor, claim_id=claim_id, day=today)], ignore_conflicts=True
    )
    _release(actor, claim_id)
    return dossier


def unskip(*, actor: Person, claim_id: UUID | None = None) -> None:
    """One claim, or with none given, all."""
    require(actor, Permission.REVIEW)
    skips = Skip.objects.filter(person=actor)
    (skips.filter(claim=claim_id) if claim_id else skips).delete()


@transaction.atomic
def _open_unowed_review(person: Person, claim_id: UUID) -> None:
    """Whoever spots a mistake in a low-risk answer must be able to reject it."""
    docket = lock_claim(person, claim_id)
    answer, entry = docket.dossier.answer, docket.dossier.entry(claim_id)
    if entry.state == State.UNREVIEWED and answer.state.is_in_use and not docket.slots[claim_id]:
        chosen = Outcome(State.UNREVIEWED, owed=(Lane.CHOSEN,))
        Slot.objects.bulk_create(owed_slots(answer, entry.claim, chosen))


def _take(person: Person, slot: Slot) -> UUID | None:
    """One conditional update, which settles a race on both databases. None: someone was faster."""
    now = timezone.now()
    if slot.holder_id == person.pk and slot.lease:
        lease, leased_at = slot.lease, slot.leased_at
    else:
        lease, leased_at = uuid4(), now
    was = slot.pk, slot.lease, slot.expires_at
    return lease if _lease_out(*was, lease, person.pk, leased_at, now + LEASE_TIME) else None


@compiled_update
def _lease_out(
    slot: int,
    old_lease: UUID | None,
    old_expiry: datetime | None,
    lease: UUID,
    holder: int,
    since: datetime | None,
    until: datetime,
) -> Change:
    unchanged = Slot.objects.filter(pk=slot, lease=old_lease, expires_at=old_expiry)
    return unchanged, {"lease": lease, "holder": holder, "leased_at": since, "expires_at": until}


def _release(person: Person, claim_id: UUID) -> None:
    held = Slot.objects.filter(claim=claim_id, holder=person)
    held.update(lease=None, holder=None, leased_at=None, expires_at=None)


def _hand_over(person: Person, dossier: Dossier, slot: Slot, lease: UUID) -> Lease:
    entry = dossier.entry(slot.claim_id)
    return Lease(dossier, entry, slot.lane, seen.sign(person, lease, dossier, entry))


def _last_answer(person: Person) -> UUID | None:
    return next((answer for (answer,) in _last_decided(person.pk)), None)


@compiled
def _last_decided(reviewer: int) -> QuerySet[Decision, tuple[UUID]]:
    latest_first = Decision.objects.filter(reviewer=reviewer).order_by("-decided_at")
    return latest_first.values_list("answer")[:1]
