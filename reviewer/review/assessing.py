"""Running the support checker on new claims, off the request path. It never decides one."""

from collections.abc import Sequence
from uuid import UUID

import orjson
from django.db import transaction
from django.db.models import QuerySet

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Risk
from reviewer.answers.checking import (
    RULES,
    Checked,
    Pointer,
    Supported,
    check_claims,
    configured_checker,
)
from reviewer.answers.dossier import Dossier, Entry, load_dossiers
from reviewer.answers.models import Answer, Citation, Source
from reviewer.jobs import outbox
from reviewer.jobs.lulls import enqueue_for_a_lull
from reviewer.review.dockets import lock_answers
from reviewer.review.events import CLAIMS_CHECKED
from reviewer.review.models import Assessment
from reviewer.review.state import restate
from reviewer.support.result import Verdict
from spans import bulk
from spans.compiled import compiled
from spans.facts import new_id

ANSWERS_AT_ONCE = 25
IMPORTED_AT_ONCE = 50  # A smaller batch is not taken for part of an import.


def assess_soon(dossiers: Sequence[Dossier]) -> None:
    """In the transaction that stores new answers."""
    answers = [each.answer for each in dossiers if _checkable(each)]
    if low := [each.id.hex for each in answers if each.risk == Risk.LOW]:
        outbox.enqueue(assess_low_risk, answer_ids=" ".join(low))
    if others := [each.id.hex for each in answers if each.risk != Risk.LOW]:
        enqueue = enqueue_for_a_lull if len(dossiers) >= IMPORTED_AT_ONCE else outbox.enqueue
        enqueue(assess_answers, answer_ids=" ".join(others))


def assess_low_risk(*, answer_ids: str) -> None:
    """A kind of job apart, so that it waits for no import: only a doubt gets these reviewed."""
    assess_answers(answer_ids=answer_ids)


def assess_answers(*, answer_ids: str) -> None:
    """A job. If the model cannot be loaded it fails, so that admins see it and it is retried."""
    checker, ids = configured_checker(), [UUID(each) for each in answer_ids.split()]
    for some in (ids[at : at + ANSWERS_AT_ONCE] for at in range(0, len(ids), ANSWERS_AT_ONCE)):
        unchecked = Answer.objects.filter(pk__in=some, assessments=None)
        dossiers = load_dossiers(list(unchecked))
        questions = {each.answer.id: each.answer.question for each in dossiers}
        entries = [entry for each in dossiers for entry in _checkable(each)]
        claims = [Supported(x.claim.text, x.cited, questions[x.claim.answer_id]) for x in entries]
        results = check_claims(checker, claims, _passages([c for x in entries for c in x.cited]))
        _save(checker.version, checker.threshold, list(zip(entries, results, strict=True)))


def pointers_for(
    dossier: Dossier, entry: Entry, citations: Sequence[Citation]
) -> Sequence[Pointer]:
    """What was found on arrival or, if that is not there yet or is about other evidence, now."""
    is_as_sent = citations == entry.cited and not any(each.replaces_id for each in citations)
    if is_as_sent and (stored := assessment_of(entry.claim.id)):
        return [Pointer(**each) for each in stored.findings]
    claim = Supported(entry.claim.text, citations, dossier.answer.question)
    (checked,) = check_claims(RULES, [claim], _passages(citations))
    return checked.pointers


def assessment_of(claim_id: UUID) -> Assessment | None:
    return next(iter(_assessments_of(claim_id)), None)


@compiled
def _assessments_of(claim: UUID) -> QuerySet[Assessment]:
    return Assessment.objects.filter(claim=claim)


def _checkable(dossier: Dossier) -> list[Entry]:
    if dossier.answer.is_blocked:
        return []
    return [entry for entry in dossier.claims if any(citation.range for citation in entry.cited)]


def _passages(citations: Sequence[Citation]) -> dict[UUID, str]:
    outside = {each.source_id for each in citations if each.source_id and not each.version_id}
    return dict(Source.objects.filter(pk__in=outside).values_list("pk", "text"))


@transaction.atomic
def _save(checker: str, threshold: float, results: list[tuple[Entry, Checked]]) -> None:
    docket, batch = lock_answers([entry.claim.answer_id for entry, _ in results]), new_id()
    checked = {entry.claim.id: result for entry, result in results}
    for pk in Assessment.objects.filter(claim__in=checked).values_list("claim", flat=True):
        del checked[pk]  # The job ran twice at once.
    assessments = []
    for entry in (x for each in docket.dossiers for x in each.entries if x.claim.id in checked):
        verdict, support, pointers = checked[entry.claim.id]
        entry.claim.standing.is_doubted = verdict == Verdict.DOUBTFUL
        assessments.append(
            Assessment(
                answer_id=entry.claim.answer_id,
                claim_id=entry.claim.id,
                batch=batch,
                checker=checker,
                threshold=threshold,
                verdict=verdict.value,
                support=support,
                findings=orjson.loads(orjson.dumps([each._asdict() for each in pointers])),
            )
        )
    if assessments:
        with bulk.overlapped():
            bulk.insert(assessments)
            restate(OPERATOR, docket, {CLAIMS_CHECKED: {batch: assessments}})
