"""A case, read from its facts. Ids stay text until the end, as parsing each takes longer."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from evalset.evidence import Attached, Evidence, load_evidence
from evalset.models import Amendment
from evalset.standing import load_marks
from reviewer.accounts.models import Assistant
from reviewer.answers.dossier import whole_text
from reviewer.answers.models import Answer, Claim
from reviewer.ledger.rows import plain_rows
from reviewer.review.models import Decision, Reason
from spans.among import among

_REASONS = {reason.value: reason for reason in Reason}


@dataclass  # Not frozen, which would be slower to make.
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


class _Decision(NamedTuple):
    id: str
    answer_id: str
    claim_id: str
    decided_at: datetime
    reason: str
    correction: str
    unanswerable: bool
    failing_words: str
    note: str
    replaces_evidence: bool


class _Answer(NamedTuple):
    id: str
    question: str
    prose: str
    external_id: str | None
    assistant_id: int
    model: str
    prompt_version: str
    requester_groups: list[str]


class _Claim(NamedTuple):
    number: int
    id: str
    answer_id: str
    text: str
    kind: str


def load_cases(decision_ids: Sequence[UUID | str], *, amended: bool = True) -> list[Case]:
    """Unless `amended`, with the right answers that their reviewers gave."""
    ids = list(map(str, decision_ids))
    found = plain_rows(Decision.objects.filter(among("id", ids)), _Decision._fields)
    rows = {row.id: row for row in map(_Decision._make, found)}
    answer_ids = {row.answer_id for row in rows.values()}
    found = plain_rows(Answer.objects.filter(among("id", answer_ids)), _Answer._fields)
    answers = {answer.id: answer for answer in map(_Answer._make, found)}
    claim_ids = {row.claim_id for row in rows.values()}
    claims, sentences = _claims(answer_ids, claim_ids)
    evidence = load_evidence(answer_ids, claim_ids)
    amendments, marks = _latest_amendments(ids) if amended else {}, load_marks(ids)
    # Once for each answer, since several cases may share one.
    whole = {pk: (UUID(pk), whole_text(x.prose, sentences[pk])) for pk, x in answers.items()}
    assistants = dict(Assistant.objects.values_list("pk", "name"))

    def case(row: _Decision) -> Case:
        answer, claim = answers[row.answer_id], claims[row.claim_id]
        answer_id, text = whole[row.answer_id]
        correction, unanswerable, right = _right(row, claim, amendments.get(row.id), evidence)
        return Case(
            id=UUID(row.id),
            question=answer.question,
            answer=text,
            claim=claim.text,
            kind=claim.kind,
            failing_words=row.failing_words or None,
            positive=not row.reason,
            reason=_REASONS.get(row.reason),
            correction=correction or None,
            unanswerable=unanswerable,
            note=row.note or None,
            evidence=right,
            cited=evidence[row.claim_id, None],
            assistant=assistants[answer.assistant_id],
            model=answer.model or None,
            prompt_version=answer.prompt_version or None,
            answer_id=answer_id,
            external_id=answer.external_id,
            claim_id=UUID(claim.id),
            decided_at=row.decided_at,
            requester_groups=answer.requester_groups,
            tags=sorted(marks[row.id].tags) if row.id in marks else [],
        )

    return [case(rows[pk]) for pk in ids]


def _right(
    row: _Decision, claim: _Claim, amendment: tuple[str, str] | None, evidence: Attached
) -> tuple[str, bool, list[Evidence]]:
    """The right statement, whether the sources have none, and the right evidence."""
    if amendment:
        amendment_id, correction = amendment
        return correction, not correction, evidence[claim.id, amendment_id]
    is_accepted, is_miscited = not row.reason, row.reason == Reason.WRONG_CITATION
    unanswerable = bool(row.unanswerable) or (is_accepted and claim.number == Claim.DECLINE)
    claim_stands = (is_accepted or is_miscited) and not unanswerable
    sets_aside = row.replaces_evidence or is_miscited or unanswerable
    right = evidence[claim.id, row.id if sets_aside else None]
    return row.correction or (claim.text if claim_stands else ""), unanswerable, right


def _claims(
    answer_ids: Collection[str], wanted: Collection[str]
) -> tuple[dict[str, _Claim], dict[str, list[str]]]:
    """Those that are wanted, and each answer's sentences."""
    found = Claim.objects.filter(among("answer", answer_ids)).order_by("number")
    claims, sentences = {}, defaultdict(list)
    for number, pk, answer_id, text, kind in plain_rows(found, _Claim._fields):
        if pk in wanted:
            claims[pk] = _Claim(number, pk, answer_id, text, kind)
        if number != Claim.DECLINE:
            sentences[answer_id].append(text)
    return claims, sentences


def _latest_amendments(ids: Collection[str]) -> dict[str, tuple[str, str]]:
    amendments = Amendment.objects.filter(among("decision", ids)).order_by("number")
    rows = plain_rows(amendments, ["decision_id", "id", "correction"])
    return {case_id: (pk, correction) for case_id, pk, correction in rows}
