"""A run whose answers Ask produces, in a job that stores its results as it goes."""

import time
from collections.abc import Callable
from uuid import UUID

from django.db import transaction

from evalset.runs.audit import RUN_STARTED
from evalset.runs.marking import mark
from evalset.runs.models import Run, Unfinished
from evalset.runs.questions import Trial, by_question, load_trials
from evalset.runs.reading import access_run
from evalset.runs.starting import RunIn, draft_run
from evalset.runs.storing import store
from evalset.snapshots.reading import visible_frozen
from reviewer.accounts.actors import OPERATOR, Actor, access_assistant
from reviewer.intake.asking.composing import LONGEST_QUESTION, compose_answer
from reviewer.intake.asking.configuration import configured_model, has_model
from reviewer.jobs import outbox
from reviewer.ledger import chain
from reviewer.refusals import Conflict, Refusal

SECONDS_TO_A_BATCH = 2
STOPPED = "Someone told it to."


@transaction.atomic
def run_ask(*, actor: Actor, given: RunIn, in_background: bool = True) -> Run:
    """If not in the background, the caller goes on to `ask_questions`."""
    run = draft_run(actor, given, is_asked=True)
    if has_model():
        configured_model()  # Refuses at once what would stop the job.
    run.save(force_insert=True)
    Unfinished.objects.create(run=run)
    if in_background:
        outbox.enqueue(ask_questions, run_id=str(run.id))
    chain.record(actor, RUN_STARTED, {run.id: [run]})
    return run


def stop_asking(*, actor: Actor, run_id: UUID) -> None:
    run = access_run(actor, run_id)
    if not Unfinished.objects.filter(run=run, run__is_asked=True).update(error=STOPPED):
        raise Conflict("Only a run that Ask is still answering can be stopped.")


@transaction.atomic
def resume_asking(*, actor: Actor, run_id: UUID) -> None:
    run = access_run(actor, run_id)
    access_assistant(actor, run.assistant_id)
    if not Unfinished.objects.filter(run=run).exclude(error="").update(error=""):
        raise Conflict("The run has not stopped.")
    outbox.enqueue(ask_questions, run_id=str(run.id))


def ask_questions(
    run_id: str, progress: Callable[[int, int], object] = lambda done, total: None
) -> None:
    """Run again, it goes on from the last result that it stored."""
    unfinished = Unfinished.objects.filter(run=UUID(run_id), error="")
    if (found := unfinished.first()) is None:
        return
    try:
        _ask(found.run, progress)
    except Refusal as cause:
        unfinished.update(error=str(cause).removesuffix(" No answer was stored."))
    except KeyboardInterrupt:
        unfinished.update(error=STOPPED)
        raise


def _ask(run: Run, progress: Callable[[int, int], object]) -> None:
    actor = run.person or OPERATOR
    assistant = access_assistant(actor, run.assistant_id)
    left = visible_frozen(actor, run.snapshot).exclude(case_id__in=run.results.values("case_id"))
    questions = by_question(load_trials(left))
    answered: list[Trial] = []
    stored_at = time.monotonic()
    try:
        for done, trials in enumerate(questions, 1):
            case = trials[0].case
            if len(case.question) <= LONGEST_QUESTION:  # Ask refuses a longer one.
                answer = compose_answer(assistant, case.question, case.requester_groups)
                answered += [trial._replace(answer=answer) for trial in trials]
            progress(done, len(questions))
            if time.monotonic() - stored_at > SECONDS_TO_A_BATCH:
                batch, answered, stored_at = answered, [], time.monotonic()
                if not store(actor, run, mark(run, batch)):
                    return
    except Refusal:
        store(actor, run, mark(run, answered))  # A model was paid for these.
        raise
    store(actor, run, mark(run, answered), is_last=True)
