"""A case is a standing rejection. Nothing is copied, so an undo retracts it by itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from reviewer.accounts.actors import Actor
from reviewer.answers.models import Citation, Claim
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.review.models import Decision, Reason
from reviewer.support.kinds import Kind

BATCH = 500


class CaseFilter(Scope):
    reason: Reason | None = None
    kind: Kind | None = None


@dataclass(frozen=True)
class Evidence:
    """Outside the library there is no document, and offsets index the passage that was sent."""

    document: str | None
    version: int | None
    start: int
    end: int
    quote: str
    page: int | None
    url: str | None


@dataclass(frozen=True)
class Case:
    id: UUID
    question: str
    answer: str
    claim: str
    kind: str
    failing_words: str | None
    reason: Reason
    correction: str | None
    unanswerable: bool
    note: str | None
    evidence: list[Evidence]
    cited: list[Evidence]
    assistant: str
    model: str | None
    prompt_version: str | None
    answer_id: UUID
    external_id: str | None
    claim_id: UUID
    decided_at: datetime


def rejections(actor: Actor, wanted: CaseFilter) -> QuerySet[Decision]:
    found = Decision.objects.rejections().filter(answer__in=answers_for_results(actor, wanted))
    if wanted.reason:
        found = found.filter(reason=wanted.reason)
    if wanted.kind:
        found = found.filter(claim__kind=wanted.kind)
    return found


def stream_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Oldest first, a batch at a time, so memory stays flat and no cursor stays open."""
    ids = rest = found.order_by("pk").values_list("pk", flat=True)
    while batch := list(rest[:BATCH]):
        yield from load_cases(batch)
        rest = ids.filter(pk__gt=batch[-1])


def load_cases(decision_ids: Sequence[UUID]) -> list[Case]:
    decisions = Decision.objects.filter(pk__in=decision_ids).values(
        *("id", "answer_id", "claim_id", "decided_at", "claim__text", "claim__kind"),
        *("reason", "correction", "unanswerable", "failing_words", "note"),
        *("answer__question", "answer__prose", "answer__external_id", "answer__assistant__name"),
        *("answer__model", "answer__prompt_version"),
    )
    rows = {row["id"]: row for row in decisions}
    answer_ids = {row["answer_id"] for row in rows.values()}
    sentences, evidence = _sentences(answer_ids), _evidence(answer_ids)
    return [_case(rows[pk], sentences, evidence) for pk in decision_ids]


def _case(
    row: Any,
    sentences: dict[UUID, list[str]],
    evidence: dict[tuple[UUID, UUID | None], list[Evidence]],
) -> Case:
    cited, attached = evidence[row["claim_id"], None], evidence[row["claim_id"], row["id"]]
    only_miscited = row["reason"] == Reason.WRONG_CITATION and not row["unanswerable"]
    cited_is_wrong = row["reason"] == Reason.WRONG_CITATION or row["unanswerable"]
    return Case(
        id=row["id"],
        question=row["answer__question"],
        answer=row["answer__prose"] or " ".join(sentences[row["answer_id"]]),
        claim=row["claim__text"],
        kind=row["claim__kind"],
        failing_words=row["failing_words"] or None,
        reason=Reason(row["reason"]),
        correction=row["correction"] or (row["claim__text"] if only_miscited else None),
        unanswerable=row["unanswerable"],
        note=row["note"] or None,
        evidence=attached or ([] if cited_is_wrong else cited),
        cited=cited,
        assistant=row["answer__assistant__name"],
        model=row["answer__model"] or None,
        prompt_version=row["answer__prompt_version"] or None,
        answer_id=row["answer_id"],
        external_id=row["answer__external_id"],
        claim_id=row["claim_id"],
        decided_at=row["decided_at"],
    )


def _sentences(answer_ids: set[UUID]) -> dict[UUID, list[str]]:
    sentences = defaultdict(list)
    claims = Claim.objects.filter(answer__in=answer_ids).order_by("number")
    for answer_id, text in claims.values_list("answer", "text"):
        sentences[answer_id].append(text)
    return sentences


def _evidence(answer_ids: set[UUID]) -> dict[tuple[UUID, UUID | None], list[Evidence]]:
    """By claim, and by the decision that attached it."""
    located = Citation.objects.filter(answer__in=answer_ids, start__isnull=False).order_by("pk")
    columns = ("document__key", "version__number", "start", "end", "quote", "page", "url")
    evidence = defaultdict(list)
    for claim_id, decision_id, *place, url in located.values_list("claim", "decision_id", *columns):
        evidence[claim_id, decision_id].append(Evidence(*place, url=url or None))  # type: ignore[misc]
    return evidence
