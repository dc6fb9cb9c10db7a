"""A case is a standing rejection. Nothing is copied, so an undo retracts it by itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from evalset.evidence import Evidence, load_evidence
from evalset.models import Amendment
from reviewer.accounts.actors import Actor
from reviewer.answers.dossier import whole_text
from reviewer.answers.models import Citation, Claim
from reviewer.answers.scope import Scope, answers_for_results
from reviewer.review.models import Decision, Reason
from reviewer.support.kinds import Kind
from spans.models import Document

BATCH = 500


class CaseFilter(Scope):
    reason: Reason | None = None
    kind: Kind | None = None


@dataclass(frozen=True)
class Case:
    id: UUID
    question: str
    answer: str
    claim: str
    kind: str
    failing_words: str | None
    positive: bool  # An accepted claim, which a new answer should keep. It has no reason.
    reason: Reason | None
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
    requester_groups: list[str]
    tags: list[str]

    @property
    def is_stale(self) -> bool:
        """Its right answer may now be wrong."""
        return not all(each.freshness.is_good for each in self.evidence)


class _Row(NamedTuple):
    id: UUID
    answer_id: UUID
    claim_id: UUID
    decided_at: datetime
    reason: str
    correction: str
    unanswerable: bool
    failing_words: str
    note: str
    replaces_evidence: bool
    claim__text: str
    claim__kind: str
    answer__question: str
    answer__prose: str
    answer__external_id: str | None
    answer__assistant__name: str
    answer__model: str
    answer__prompt_version: str
    answer__requester_groups: list[str]


def rejections(actor: Actor, wanted: CaseFilter) -> QuerySet[Decision]:
    found = Decision.objects.rejections().filter(answer__in=answers_for_results(actor, wanted))
    if wanted.reason:
        found = found.filter(reason=wanted.reason)
    if wanted.kind:
        found = found.filter(claim__kind=wanted.kind)
    return found


def exportable_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    return (case for case in stream_cases(found) if not case.is_stale)


def stale_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    altered = Q(versions__number=2) | Q(versions__voiding__isnull=False) | ~Q(withdrawn_at=None)
    citing = Citation.objects.filter(document__in=Document.objects.filter(altered)).values("claim")
    return (case for case in stream_cases(found.filter(claim__in=citing)) if case.is_stale)


def stream_cases(found: QuerySet[Decision]) -> Iterator[Case]:
    """Oldest first, a batch at a time, so memory stays flat and no cursor stays open."""
    ids = rest = found.order_by("pk").values_list("pk", flat=True)
    while batch := list(rest[:BATCH]):
        yield from load_cases(batch)
        rest = ids.filter(pk__gt=batch[-1])


def load_cases(decision_ids: Sequence[UUID]) -> list[Case]:
    decisions = Decision.objects.filter(pk__in=decision_ids).values_list(*_Row._fields)
    rows = {row.id: row for row in map(_Row._make, decisions)}
    amendments = Amendment.objects.filter(decision__in=decision_ids).order_by("number")
    latest = {each.decision_id: each for each in amendments}
    answer_ids = {row.answer_id for row in rows.values()}
    sentences, evidence = _sentences(answer_ids), load_evidence(answer_ids)
    return [_case(rows[pk], latest.get(pk), sentences, evidence) for pk in decision_ids]


def _case(
    row: _Row,
    amendment: Amendment | None,
    sentences: Mapping[UUID, list[str]],
    evidence: Mapping[tuple[UUID, UUID | None], list[Evidence]],
) -> Case:
    cited, is_miscited = evidence[row.claim_id, None], row.reason == Reason.WRONG_CITATION
    if amendment:
        correction, unanswerable = amendment.correction, not amendment.correction
        right = evidence[row.claim_id, amendment.id]
    else:
        unanswerable = row.unanswerable
        correction = row.correction or (row.claim__text if is_miscited and not unanswerable else "")
        sets_aside = row.replaces_evidence or is_miscited or unanswerable
        right = evidence[row.claim_id, row.id] if sets_aside else cited
    return Case(
        id=row.id,
        question=row.answer__question,
        answer=whole_text(row.answer__prose, sentences[row.answer_id]),
        claim=row.claim__text,
        kind=row.claim__kind,
        failing_words=row.failing_words or None,
        positive=False,
        reason=Reason(row.reason),
        correction=correction or None,
        unanswerable=unanswerable,
        note=row.note or None,
        evidence=right,
        cited=cited,
        assistant=row.answer__assistant__name,
        model=row.answer__model or None,
        prompt_version=row.answer__prompt_version or None,
        answer_id=row.answer_id,
        external_id=row.answer__external_id,
        claim_id=row.claim_id,
        decided_at=row.decided_at,
        requester_groups=row.answer__requester_groups,
        tags=[],
    )


def _sentences(answer_ids: set[UUID]) -> dict[UUID, list[str]]:
    sentences = defaultdict(list)
    claims = Claim.objects.filter(answer__in=answer_ids, number__gt=Claim.DECLINE)
    for answer_id, text in claims.order_by("number").values_list("answer", "text"):
        sentences[answer_id].append(text)
    return sentences
