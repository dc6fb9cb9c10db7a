"""The few columns of some answers that the figures need, as plain rows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import F, OuterRef, QuerySet, Subquery

from reviewer.answers.models import Answer, Citation, Claim
from reviewer.review.models import ON_REQUEST, Checkpoint, Decision, Slot
from reviewer.telemetry.models import Passage, Setup
from spans.models import Span

Row = TypeVar("Row", "AnswerRow", "ClaimRow", "CitationRow", "DecisionRow")


class AnswerRow(NamedTuple):
    id: UUID
    assistant_id: int
    model: str
    prompt_version: str
    answered_at: datetime
    received_at: datetime
    mode: str
    risk: str
    passed_gate: bool
    is_declined: bool
    is_sampled: bool
    corrects_id: UUID | None
    audience: int
    risk_now: str
    outdated: dict[str, str]
    is_retired: bool
    replaced_by_id: UUID | None


class ClaimRow(NamedTuple):
    id: UUID
    answer_id: UUID
    kind: str
    is_uncited: bool
    state: str
    decision_id: UUID | None
    is_doubted: bool
    checker: str | None  # With the next two, from its assessment.
    verdict: str | None
    support: float | None


class CitationRow(NamedTuple):
    id: UUID
    claim_id: UUID
    decision_id: UUID | None
    replaces_id: UUID | None
    document_id: int | None
    precision: str
    violation: str


class DecisionRow(NamedTuple):
    id: UUID
    claim_id: UUID
    reviewer_id: int
    lane: str
    verdict: str
    reason: str
    leased_at: datetime
    decided_at: datetime
    replaces_evidence: bool
    carried_from_id: UUID | None


@dataclass
class ClaimFacts:
    answer: AnswerRow
    claim: ClaimRow
    citations: list[CitationRow] = field(default_factory=list)
    decisions: list[DecisionRow] = field(default_factory=list)  # Not undone, oldest first.
    lane: str | None = None  # While it waits for a review.
    outdated_at: datetime | None = None


def load(ids: Sequence[UUID]) -> tuple[list[AnswerRow], list[ClaimFacts]]:
    state = {x: F(f"state__{x}") for x in ("audience", "outdated", "is_retired", "replaced_by_id")}
    found = Answer.objects.filter(pk__in=ids).annotate(risk_now=F("state__risk"), **state)
    answers = {row.id: row for row in _rows(AnswerRow, found)}
    standing = {x: F(f"standing__{x}") for x in ("state", "decision_id", "is_doubted")}
    assessed = {x: F(f"assessment__{x}") for x in ("checker", "verdict", "support")}
    rows = _rows(ClaimRow, Claim.objects.filter(answer__in=ids).annotate(**standing, **assessed))
    claims = {row.id: ClaimFacts(answers[row.answer_id], row) for row in rows}
    for citation in _rows(CitationRow, Citation.objects.filter(answer__in=ids).order_by("pk")):
        claims[citation.claim_id].citations.append(citation)
    decisions = Decision.objects.standing().filter(answer__in=ids).order_by("number")
    for decision in _rows(DecisionRow, decisions):
        claims[decision.claim_id].decisions.append(decision)
    slots = Slot.objects.filter(answer__in=ids).exclude(lane__in=ON_REQUEST)
    for claim_id, lane in slots.values_list("claim", "lane"):
        claims[claim_id].lane = lane
    outdated_at = _outdated_at([row.id for row in answers.values() if row.outdated])
    for facts in claims.values():
        moments = (outdated_at[x.id] for x in facts.citations if x.id in outdated_at)
        facts.outdated_at = max(moments, default=None)
    return list(answers.values()), list(claims.values())


def setups_of(answers: Sequence[AnswerRow]) -> dict[UUID, int]:
    """By answer. Adds those that are new."""
    keys = {row.id: (row.assistant_id, row.model, row.prompt_version) for row in answers}
    wanted = set(keys.values())
    setups = Setup.objects.filter(prompt_version__in={key[2] for key in wanted})
    rows = setups.values_list("assistant", "model", "prompt_version", "pk")
    known = {row[:3]: row[3] for row in rows}
    new = [Setup(assistant_id=x[0], model=x[1], prompt_version=x[2]) for x in wanted - known.keys()]
    for setup in Setup.objects.bulk_create(new):
        known[setup.assistant_id, setup.model, setup.prompt_version] = setup.pk
    return {answer_id: known[key] for answer_id, key in keys.items()}


def passages_cited(answer_ids: Collection[UUID]) -> dict[UUID, str]:
    """The key of the passage, by citation. Adds those that are new."""
    before = Span.objects.filter(version=OuterRef("version"), start__lte=OuterRef("start"))
    located = Citation.objects.filter(answer__in=answer_ids, version__isnull=False)
    found = located.annotate(span=Subquery(before.order_by("-start").values("pk")[:1]))
    by_span = defaultdict(list)
    for pk, span_id, document in found.values_list("pk", "span", "document"):
        by_span[span_id].append((pk, document))

    keys, passages = {}, {}
    for span_id, section in Span.objects.filter(pk__in=by_span).values_list("pk", "section"):
        for pk, document in by_span[span_id]:
            # Text under no heading has nothing to be known by in another version.
            key = blake2b(f"{document} {section or span_id}".encode(), digest_size=8).hexdigest()
            keys[pk], passages[key] = key, span_id
    new = [Passage(key, span_id) for key, span_id in passages.items()]
    Passage.objects.bulk_create(new, ignore_conflicts=True)
    return keys


def _outdated_at(answer_ids: Sequence[UUID]) -> dict[UUID, datetime]:
    """When each citation that is outdated now became so."""
    since: dict[UUID, dict[str, datetime]] = defaultdict(dict)
    checkpoints = Checkpoint.objects.filter(answer__in=answer_ids).order_by("number")
    for answer_id, at, outdated in checkpoints.values_list("answer", "at", "outdated"):
        since[answer_id] = {key: since[answer_id].get(key, at) for key in outdated}
    return {UUID(key): at for own in since.values() for key, at in own.items()}


def _rows(shape: type[Row], rows: QuerySet[Any]) -> list[Row]:
    return [shape(*row) for row in rows.values_list(*shape._fields)]
