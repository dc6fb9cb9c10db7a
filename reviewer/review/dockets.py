"""Answers that an action holds locked, with their decisions and their places in the queue."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from reviewer.accounts.actors import Actor
from reviewer.answers.access import access_answer, access_claim
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.models import Answer
from reviewer.review.models import Decision, Slot
from spans.compiled import compiled

BATCH = 500  # Answers to a transaction: reviewers of these wait for it.


@dataclass
class Docket:
    dossiers: Sequence[Dossier]
    # By claim, oldest first.
    history: dict[UUID, list[Decision]] = field(default_factory=lambda: defaultdict(list))
    slots: dict[UUID, list[Slot]] = field(default_factory=lambda: defaultdict(list))

    @property
    def dossier(self) -> Dossier:
        (only,) = self.dossiers
        return only


def lock_claim(actor: Actor, claim_id: UUID) -> Docket:
    """Like the two below, it must take the first lock of its transaction."""
    freeze_readerships()
    return load_docket([access_claim(actor, claim_id, lock=True)], lock=True)


def lock_answer(actor: Actor, answer_id: UUID) -> Docket:
    freeze_readerships()
    return load_docket([access_answer(actor, answer_id, lock=True)], lock=True)


def lock_answers(ids: Sequence[UUID]) -> Docket:
    """For jobs, and for ids that came through `visible_answers`."""
    freeze_readerships()
    answers = Answer.objects.filter(pk__in=ids, state__isnull=False).select_related("state")
    locked = answers.select_for_update(of=["state"], no_key=True).order_by("pk")
    return load_docket(load_dossiers(list(locked.prefetch_related("assistant"))), lock=True)


def load_docket(dossiers: Sequence[Dossier], *, lock: bool = False) -> Docket:
    docket, ids = Docket(dossiers), [dossier.answer.id for dossier in dossiers]
    for decision in _decisions_on(ids):
        docket.history[decision.claim_id].append(decision)
    for slot in _slots_of(ids, lock):
        docket.slots[slot.claim_id].append(slot)
    return docket


def in_batches(answers: QuerySet[Answer] | set[UUID]) -> Iterator[list[UUID]]:
    ids = sorted(answers if isinstance(answers, set) else answers.values_list("pk", flat=True))
    return (ids[at : at + BATCH] for at in range(0, len(ids), BATCH))


@compiled
def _decisions_on(answers: list[UUID]) -> QuerySet[Decision]:
    return Decision.objects.filter(answer__in=answers).select_related("undo").order_by("number")


@compiled
def _slots_of(answers: list[UUID], lock: bool) -> QuerySet[Slot]:
    slots = Slot.objects.filter(answer__in=answers).order_by("pk")
    return slots.select_for_update() if lock else slots
