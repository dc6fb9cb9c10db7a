"""From the facts of answers to the things that figures count."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from hashlib import blake2b
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from reviewer.answers.dossier import without_replaced
from reviewer.answers.models import Precision, Violation
from reviewer.answers.status import State
from reviewer.review.models import Lane, Reason, Verdict
from reviewer.telemetry.first_reviews import FirstReview, first_review
from reviewer.telemetry.loading import (
    AnswerRow,
    CitationRow,
    ClaimFacts,
    load,
    passages_cited,
    setups_of,
)
from reviewer.telemetry.models import Measure, Observation
from reviewer.telemetry.words import QUICK, WAITS, Cited, Gate, Pairing, Reply

RULES = 3  # Raise it with any change to what is observed, and all is observed again.

_OUTCOMES: dict[str, str] = {
    Verdict.ACCEPT: State.ACCEPTED.value,
    Verdict.REJECT: State.REJECTED.value,
}
# A claim that the checker pulled in, or a revision, says nothing of those that it did not.
_UNBIASED = (Lane.NEW, Lane.SAMPLE, Lane.ESCALATED)
_NOT_ABOUT_SUPPORT = (Reason.OUTDATED_SOURCE, Reason.SOURCE_WRONG)


class Seen(NamedTuple):
    measure: Measure
    outcome: str = ""
    label: str = ""
    kind: str = ""
    reason: str = ""
    document: int | None = None
    at: datetime | None = None  # Unless it is when the answer was given.


def observe(answer_ids: Sequence[UUID]) -> Iterator[Observation]:
    answers, claims = load(answer_ids)
    setups, zone = setups_of(answers), timezone.get_default_timezone()
    reviews = [(facts, first_review(facts)) for facts in claims]
    passages = passages_cited({facts.answer.id for facts, review in reviews if review.settled_by})

    def placed(seen: Seen, answer: AnswerRow, claim_id: UUID | None = None) -> Observation:
        at = seen.at or answer.answered_at
        day = at.astimezone(zone).date()
        return Observation(
            id=_lasting_id(claim_id or answer.id, seen),
            answer_id=answer.id,
            claim_id=claim_id,
            audience_id=answer.audience,
            setup_id=setups[answer.id],
            day=day,
            week=monday_of(day),
            **seen._asdict() | {"at": at, "measure": seen.measure.value},
        )

    for answer in (each for each in answers if not each.corrects_id):  # People wrote those.
        gate = Gate.PASSED if answer.passed_gate else Gate.FAILED
        reply = Reply.DECLINED if answer.is_declined else Reply.ANSWERED
        yield placed(Seen(Measure.ANSWER, gate.value, reply.value, kind=answer.mode), answer)
    for facts, review in reviews:
        for seen in _of_claim(facts, review, passages):
            yield placed(seen, facts.answer, facts.claim.id)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def score_text(hundredths: int) -> str:
    """The checker's score, written so that it sorts as text."""
    return f"{hundredths:03}"


def _lasting_id(subject: UUID, seen: Seen) -> UUID:
    """In order of arrival, and the same each time, so that a list can be paged while it changes."""
    rest = blake2b(f"{subject.int} {seen.measure} {seen.label}".encode(), digest_size=8)
    return UUID(bytes=subject.bytes[:8] + rest.digest())


def _of_claim(
    facts: ClaimFacts, review: FirstReview, passages: Mapping[UUID, str]
) -> Iterator[Seen]:
    yield from _of_work_owed(facts)
    yield from _of_checker(facts)
    settled_by = review.settled_by
    outcome = _OUTCOMES.get(settled_by.verdict) if settled_by else None
    if facts.answer.is_declined and outcome:
        yield Seen(Measure.DECLINE, outcome)
    if facts.answer.is_declined or facts.answer.corrects_id:
        return

    cited = without_replaced(each for each in facts.citations if not each.decision_id)
    yield from _of_standing(facts, cited)
    yield from _of_votes(facts, review)
    if settled_by and outcome:
        waited, reason = settled_by.decided_at - facts.answer.received_at, settled_by.reason
        wait = next(each for each, longest in WAITS.items() if waited <= longest)
        yield Seen(Measure.WAIT, label=wait.value)
        yield Seen(Measure.REVIEW, outcome, kind=facts.claim.kind, reason=reason)
        documents = {passages[x.id]: x.document_id for x in cited if x.id in passages}
        # A claim counts once for a document, however many of its passages it cites.
        one_of_each = {document: key for key, document in documents.items()}
        for key, document in documents.items():
            counts_for = document if one_of_each[document] == key else None
            yield Seen(Measure.PASSAGE, outcome, key, reason=reason, document=counts_for)


def _of_standing(facts: ClaimFacts, cited: Sequence[CitationRow]) -> Iterator[Seen]:
    claim = facts.claim
    reason = next((x.reason for x in facts.decisions if x.id == claim.decision_id), "")
    yield Seen(Measure.CLAIM, claim.state, _loosest(cited).value, claim.kind, reason)
    violations = {each.violation for each in facts.citations if each.violation}
    for code in violations | ({Violation.NO_SUPPORT.value} if claim.is_uncited else set()):
        yield Seen(Measure.VIOLATION, label=code, kind=facts.answer.mode)


def _loosest(cited: Sequence[CitationRow]) -> Cited:
    if not cited:
        return Cited.NOTHING
    if any(each.violation not in ("", Violation.IMPRECISE_CITATION) for each in cited):
        return Cited.WRONGLY
    precisions = {each.precision for each in cited}
    return Cited(next(each for each in reversed(Precision) if each in precisions).value)


def _of_votes(facts: ClaimFacts, review: FirstReview) -> Iterator[Seen]:
    if verdicts := sorted(each.verdict for each in review.blind_pair):
        pairing = Pairing.AGREED if verdicts[0] == verdicts[1] else Pairing.DIFFERED
        yield Seen(Measure.PAIR, pairing.value, ",".join(verdicts))
    for vote in {x.reviewer_id: x for x in review.votes if x.verdict in _OUTCOMES}.values():
        reviewer = str(vote.reviewer_id)
        yield Seen(Measure.VOTE, _OUTCOMES[vote.verdict], reviewer)
        if vote.verdict != Verdict.ACCEPT:
            continue
        if vote.decided_at - vote.leased_at < QUICK:
            yield Seen(Measure.QUICK, label=reviewer)
        if facts.claim.is_doubted:
            yield Seen(Measure.DOUBTED, label=reviewer)
        if review.settled_by and review.settled_by.verdict == Verdict.REJECT:
            yield Seen(Measure.OVERRULED, label=reviewer)


def _of_checker(facts: ClaimFacts) -> Iterator[Seen]:
    """If a person settled the claim on the evidence that the checker had read."""
    claim = facts.claim
    settling = next((x for x in facts.decisions if x.id == claim.decision_id), None)
    if not (claim.checker and claim.verdict and settling) or settling.carried_from_id:
        return
    is_accepted = settling.verdict == Verdict.ACCEPT and not settling.replaces_evidence
    is_flawed = settling.verdict == Verdict.REJECT and settling.reason not in _NOT_ABOUT_SUPPORT
    escalations = (x for x in facts.decisions if x.verdict == Verdict.ESCALATE)
    if (is_accepted or is_flawed) and all(x.lane in _UNBIASED for x in (settling, *escalations)):
        score = "" if claim.support is None else score_text(int(100 * claim.support))
        yield Seen(Measure.CHECK, claim.verdict, claim.checker, kind=score, reason=settling.reason)


def _of_work_owed(facts: ClaimFacts) -> Iterator[Seen]:
    answer, claim = facts.answer, facts.claim
    if facts.lane:
        since = facts.outdated_at if facts.lane == Lane.CHANGED else None
        if facts.lane == Lane.ESCALATED and facts.decisions:
            since = facts.decisions[-1].decided_at
        yield Seen(Measure.QUEUE, label=facts.lane, at=since or answer.received_at)

    is_in_use = not (answer.is_retired or answer.replaced_by_id)
    if claim.state == State.STALE and claim.decision_id and is_in_use:
        outdated = [x for x in facts.citations if str(x.id) in answer.outdated]
        attached = [x for x in outdated if x.decision_id == claim.decision_id]
        for cause in (attached or outdated)[:1]:
            change = answer.outdated[str(cause.id)]
            yield Seen(Measure.STALE, change, document=cause.document_id, at=facts.outdated_at)
