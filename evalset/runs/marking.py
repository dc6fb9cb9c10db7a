"""From cases and their new answers to unsaved results. The gate runs, and nothing is stored."""

from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

import orjson

from evalset.cases import Case
from evalset.evidence import Evidence
from evalset.runs.judging.judge import judge
from evalset.runs.judging.verdicts import Expectation, Reply, Said
from evalset.runs.models import Result, Run
from evalset.runs.places import Located, Passage, locate
from evalset.runs.questions import Trial
from evalset.runs.replies import NewAnswer, NewCitation, keep, new_answer
from evalset.wording import likeness
from reviewer.intake.drafts import draft_answers
from reviewer.intake.inputs import AnswerIn, RequesterIn

Places = Mapping[Passage, Located]


class _Gated(NamedTuple):
    answer: NewAnswer
    kept: str


def mark(run: Run, trials: Sequence[Trial]) -> list[Result]:
    gated = _gate(run, trials)
    old = (each for trial in trials for each in (*trial.case.evidence, *trial.case.cited))
    new = (each for x in gated for claim in x.answer.claims for each in claim.citations)
    places = locate([*map(_passage, old), *map(_passage, new)])
    return [_result(run, *pair, places) for pair in zip(trials, gated, strict=True)]


def _gate(run: Run, trials: Sequence[Trial]) -> list[_Gated]:
    """Each answer once for each set of groups that asked its question."""
    keys = [(id(trial.answer), *trial.case.requester_groups) for trial in trials]
    distinct = dict(zip(keys, trials, strict=True))
    given = list(map(_as_asked, distinct.values()))
    gated = {}
    for key, sent, draft in zip(distinct, given, draft_answers(run.assistant, given), strict=True):
        answer = new_answer(draft.dossier)
        gated[key] = _Gated(answer, keep(sent, draft.dossier, answer).model_dump_json())
    return [gated[key] for key in keys]


def _as_asked(trial: Trial) -> AnswerIn:
    """Now, and by the case's requester, whatever the line says: either could get it let through."""
    assert trial.answer
    requester = RequesterIn(groups=trial.case.requester_groups)
    return trial.answer.model_copy(update={"requester": requester, "answered_at": None})


def _result(run: Run, trial: Trial, gated: _Gated, places: Places) -> Result:
    case, answer = trial.case, gated.answer
    reply = Reply(
        claims=[
            Said(claim.text, [places[_passage(each)].place for each in claim.citations])
            for claim in answer.claims
        ],
        passed_gate=not any(claim.violations for claim in answer.claims),
        unknowns=answer.unknowns,
        suggestions=answer.suggestions,
    )
    judgement = judge(_expectation(case, places), reply)
    seen = list(_settled_by(case, reply, places))
    return Result(
        run_id=run.id,
        frozen_id=trial.frozen_id,
        case_id=case.id,
        line=trial.line,
        reply=gated.kept,
        fingerprint=_digest(case.id, case.question, case.claim, seen) if reply.passed_gate else "",
        likeness=_digest(likeness(case.question, case.claim), seen, judgement.why)[:16],
        judged=judgement.why.outcome.value,
        **judgement._asdict() | {"why": judgement.why.value},
    )


def _expectation(case: Case, places: Places) -> Expectation:
    evidence = [places[_passage(each)] for each in case.evidence]
    correction = case.correction or (case.claim if case.positive else None)
    return Expectation(
        question=case.question,
        answer=case.answer,
        claim=case.claim,
        reason=None if case.positive else case.reason,
        correction=None if case.unanswerable else correction,
        evidence=[each.place for each in evidence],
        cited=[places[_passage(each)].place for each in case.cited],
        is_revised=any(each.is_revised for each in evidence),
    )


def _settled_by(case: Case, reply: Reply, places: Places) -> Iterator[object]:
    """With the question and claim, all that a person weighs. Only a revised passage changes it."""
    yield case.reason, case.correction, case.unanswerable
    for each in case.evidence:
        located = places[_passage(each)]
        yield each.document, each.quote, located.is_revised, located.into
    for text, cited in reply.claims:
        yield text.split(), sorted((place.document or "", place.quote) for place in cited)
    yield reply.unknowns, reply.suggestions


def _digest(*parts: object) -> str:
    return sha256(orjson.dumps(parts)).hexdigest()


def _passage(each: Evidence | NewCitation) -> Passage:
    return Passage(each.document, each.version, (each.start, each.end), each.quote)
