"""Every answer's docket, in stand-ins that hold only what `verify` needs to derive its state."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from reviewer.answers.dossier import Dossier, Entry, documents_behind, without_replaced
from reviewer.answers.models import Answer, AnswerState, Citation, Claim, ClaimState
from reviewer.ledger.rows import plain_rows, stand_ins
from reviewer.review.dockets import Docket
from reviewer.review.models import Decision, Slot, Undo
from reviewer.review.slots import COPIED

M = TypeVar("M", bound=Model)

BATCH = 1000

# The columns that `outcomes_of`, `owed_slots` and `answer_status` usually read.
_ANSWER = ["id", "assistant_id", "reviewers_id", "corrects_id", "mode", "risk"]
_ANSWER += ["passed_gate", "is_declined", "is_sampled"]
_CITATION = ["id", "claim_id", "decision_id", "replaces_id", "document_id", "version_id"]
_CITATION += ["source_id", "start", "end", "violation", "detail"]
_DECISION = ["id", "claim_id", "number", "reviewer_id", "lane", "verdict", "replaces_evidence"]


@dataclass(frozen=True)
class Stretch:
    """Answers with neighbouring ids, so that each table is read by one range of an index."""

    first: UUID
    last: UUID

    def of(self, model: type[M], answer: str = "answer") -> QuerySet[M]:
        between = {f"{answer}__gte": self.first, f"{answer}__lte": self.last}
        return model._default_manager.filter(**between)


def stretches() -> Iterator[Stretch]:
    answers = rest = Answer.objects.order_by("pk")
    while ids := [pk for (pk,) in plain_rows(rest[:BATCH], ["id"])]:
        yield Stretch(UUID(ids[0]), UUID(ids[-1]))
        rest = answers.filter(pk__gt=ids[-1])


def light_docket(stretch: Stretch) -> Docket:
    """Its ids are text, and it has no timelines. Each answer and claim must have its state."""
    states = {x.answer_id: x for x in stand_ins(stretch.of(AnswerState), *_columns(AnswerState))}
    answers, entries = stand_ins(stretch.of(Answer, "id"), *_ANSWER), _entries(stretch)
    corrected = {UUID(str(answer.corrects_id)) for answer in answers if answer.corrects_id}
    behind = {str(pk): documents for pk, documents in documents_behind(corrected).items()}
    dossiers = []
    for answer in answers:
        answer.state, inherited = states[answer.id], behind.get(str(answer.corrects_id), ())
        dossiers.append(Dossier(answer, entries[answer.id], inherited=frozenset(inherited)))
    docket = Docket(dossiers)

    undos = {
        x.decision_id: x for x in stand_ins(stretch.of(Undo, "decision__answer"), "decision_id")
    }
    for decision in stand_ins(stretch.of(Decision).order_by("number"), *_DECISION):
        if decision.id in undos:
            decision.undo = undos[decision.id]
        docket.history[decision.claim_id].append(decision)
    for slot in stand_ins(stretch.of(Slot).order_by("pk"), "claim_id", "answer_id", *COPIED):
        docket.slots[slot.claim_id].append(slot)
    return docket


def _entries(stretch: Stretch) -> dict[UUID, list[Entry]]:
    by_claim = defaultdict(list)
    for citation in without_replaced(stand_ins(stretch.of(Citation), *_CITATION)):
        by_claim[citation.claim_id].append(citation)

    standings = stand_ins(stretch.of(ClaimState, "claim__answer"), *_columns(ClaimState))
    standing_of = {each.claim_id: each for each in standings}
    entries = defaultdict(list)
    for claim in stand_ins(stretch.of(Claim), "id", "answer_id", "kind"):
        claim.standing = standing_of[claim.id]
        entries[claim.answer_id].append(Entry(claim, by_claim[claim.id]))
    return entries


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.fields]
