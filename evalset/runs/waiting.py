"""New answers that were sent, and wait for a job to judge them. Each is kept only until then."""

from collections.abc import Iterable
from uuid import UUID

from pydantic import TypeAdapter

from evalset.runs.marking import mark
from evalset.runs.models import Run, Unfinished, WaitingAnswer
from evalset.runs.questions import CASE_ID, Trial
from evalset.runs.storing import store
from evalset.snapshots.reading import thaw
from reviewer.accounts.actors import OPERATOR
from reviewer.intake.inputs import AnswerIn
from reviewer.jobs import outbox
from spans import bulk

BATCH = 250  # About a second's work.

_ANSWER = TypeAdapter(AnswerIn)  # Left to itself, a spreadsheet's would write only its fingerprint.


def judge_later(run: Run, trials: Iterable[Trial]) -> None:
    """Call inside the transaction that saves the run."""
    Unfinished.objects.create(run=run)
    bulk.insert(
        WaitingAnswer(
            run_id=run.id,
            frozen_id=trial.frozen_id,
            line=trial.line or 0,
            content=_ANSWER.dump_json(
                trial.answer, exclude_defaults=True, exclude={"metadata": {CASE_ID}}
            ).decode(),
        )
        for trial in trials
        if trial.answer
    )
    outbox.enqueue(judge_answers, run_id=str(run.id))


def judge_answers(run_id: str) -> None:
    """Run again, it goes on from the last batch that it stored."""
    run = Run.objects.get(pk=UUID(run_id))
    actor, waiting = run.person or OPERATOR, WaitingAnswer.objects.filter(run=run).order_by("pk")
    columns = waiting.values_list("pk", "frozen", "frozen__content", "content", "line")
    while rows := list(columns[:BATCH]):
        # One answer may serve many cases, and goes through the gate once.
        answers = {sent: AnswerIn.model_validate_json(sent) for sent in {row[3] for row in rows}}
        trials = [
            Trial(frozen_id, thaw(case), answers[sent], line)
            for _, frozen_id, case, sent, line in rows
            if case  # Unless it was purged meanwhile.
        ]
        store(actor, run, mark(run, trials))
        waiting.filter(pk__lte=rows[-1][0]).delete()
        bulk.give_way()
    store(actor, run, [], is_last=True)
