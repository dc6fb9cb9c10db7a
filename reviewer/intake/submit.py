"""Submitting answers: the gate outside the transaction, bulk inserts, the ledger last."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Assistant
from reviewer.answers.audit import ANSWER_SUBMITTED
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, Citation, Claim, Source
from reviewer.intake.drafts import Draft, digest_of, draft_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.review.arrival import open_reviews
from reviewer.review.dockets import Docket
from spans.compiled import compiled

WAS_PURGED = "An answer with this id was sent before and then purged, so it is not stored again."
_PARENTS_FIRST = (Answer, Source, Claim, Citation)


class Arrival(Enum):
    NEW = auto()
    REPEAT = auto()
    CONFLICT = auto()  # Its external id belongs to an answer with other content, or none left.


@dataclass(frozen=True)
class Receipt:
    arrival: Arrival
    answer: Answer
    dossier: Dossier | None = None  # Only for a new answer.


def submit_answers(
    *, actor: Actor, assistant: Assistant, batch: Sequence[AnswerIn]
) -> list[Receipt]:
    if actor != assistant:
        require(actor, Permission.MANAGE_ASSISTANTS)
    try:
        return _submit(actor, assistant, batch)
    except IntegrityError:
        # Another request stored one of these ids meanwhile, and now it will be seen as a repeat.
        return _submit(actor, assistant, batch)


def _submit(actor: Actor, assistant: Assistant, batch: Sequence[AnswerIn]) -> list[Receipt]:
    ids = [given.external_id for given in batch if given.external_id]
    known = {answer.external_id: answer for answer in _sent_before(assistant.pk, ids)}
    new: dict[int | str, int] = {}
    for index, given in enumerate(batch):
        if given.external_id not in known:
            new.setdefault(given.external_id or index, index)

    drafted = draft_answers(assistant, [batch[index] for index in new.values()])
    _store(actor, drafted)
    dossiers = {index: draft.dossier for index, draft in zip(new.values(), drafted, strict=True)}
    known |= {dossier.answer.external_id: dossier.answer for dossier in dossiers.values()}

    receipts = []
    for index, given in enumerate(batch):
        if dossier := dossiers.get(index):
            receipts.append(Receipt(Arrival.NEW, dossier.answer, dossier))
        else:
            earlier = known[given.external_id]
            same = earlier.digest == digest_of(given)
            receipts.append(Receipt(Arrival.REPEAT if same else Arrival.CONFLICT, earlier))
    return receipts


@compiled
def _sent_before(assistant: int, external_ids: list[str]) -> QuerySet[Answer]:
    return Answer.objects.filter(assistant=assistant, external_id__in=external_ids)


def _store(actor: Actor, drafts: list[Draft]) -> None:
    if not drafts:
        return
    # In one order, so that two batches with the same external ids queue, not deadlock.
    by_id = sorted(drafts, key=lambda draft: draft.dossier.answer.external_id or "")
    facts = {draft.dossier.answer.id: draft.facts for draft in by_id}
    rows = sorted(chain(*facts.values()), key=lambda fact: _PARENTS_FIRST.index(type(fact)))
    docket = Docket([draft.dossier for draft in drafts])
    with transaction.atomic():
        open_reviews(actor, docket, {ANSWER_SUBMITTED: facts}, unsaved=rows)
