"""Starting a run, from answers that are given or by having Ask answer."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Annotated

from django.db import transaction
from django.utils import timezone
from pydantic import StringConstraints

from evalset.runs.audit import RUN_JUDGED, RUN_STARTED
from evalset.runs.marking import mark
from evalset.runs.models import Result, Run, UnusedLine
from evalset.runs.questions import load_trials, match
from evalset.runs.reports import baseline_of
from evalset.runs.storing import in_batches, without_answers
from evalset.runs.waiting import judge_later
from evalset.snapshots.reading import BATCH, access_snapshot, visible_frozen
from reviewer.accounts.actors import Actor, managed_assistants
from reviewer.accounts.models import Person
from reviewer.intake.inputs import AnswerIn
from reviewer.ledger import chain
from reviewer.refusals import Invalid, NotFound
from reviewer.schemas import Input, Name
from spans import bulk
from spans.facts import Fact

MOST_UNUSED_LINES = 10_000


class RunIn(Input):
    snapshot: Name
    assistant: Name | None = None
    label: Annotated[Name, StringConstraints(max_length=100)] = ""
    baseline: Name | None = None
    allow_unsure: bool = False


def run_answers(
    *,
    actor: Actor,
    given: RunIn,
    lines: Iterable[tuple[int, AnswerIn | Invalid]],
    progress: Callable[[int, int], object] = lambda done, total: None,
    most_at_once: int | None = None,
) -> Run:
    """If more cases than `most_at_once` are answered, a job judges them."""
    run = draft_run(actor, given, is_asked=False)
    trials = load_trials(visible_frozen(actor, run.snapshot))
    # A case takes one line at most, so there is no need to read on to know of too many.
    answered, unused = match(trials, islice(lines, len(trials) + MOST_UNUSED_LINES + 1))
    if len(unused) > MOST_UNUSED_LINES:
        raise Invalid(f"More than {MOST_UNUSED_LINES:,} lines answer no case of the snapshot.")
    if not answered:
        first = next((f"Line {at}: {cause}" for at, cause in unused.items()), "No answer was sent.")
        raise Invalid(f"Nothing answers a case of the snapshot, so no run was made. {first}")

    answered.sort(key=lambda trial: trial.line or 0)
    facts: list[Fact] = [run]
    facts += (
        UnusedLine(run_id=run.id, line=line, cause=cause.replace("\0", "")[:500])
        for line, cause in unused.items()
    )
    if most_at_once is not None and len(answered) > most_at_once:
        with transaction.atomic():
            bulk.insert(facts)
            judge_later(run, answered)
            chain.record(actor, RUN_STARTED, {run.id: facts})
        return run

    results: list[Result] = []
    for start in range(0, len(answered), BATCH):
        results += mark(run, answered[start : start + BATCH])
        progress(len(results), len(answered))
    results += without_answers(run, but={result.case_id for result in results})
    with transaction.atomic():
        batches = in_batches(results)
        bulk.insert([*facts, *results])
        chain.record_all(actor, {RUN_STARTED: {run.id: facts}, RUN_JUDGED: batches})
    return run


def draft_run(actor: Actor, given: RunIn, *, is_asked: bool) -> Run:
    """The gate reads as the assistant does, so the actor must be one who may manage it."""
    snapshot, assistants = access_snapshot(actor, given.snapshot), managed_assistants(actor)
    if given.assistant:
        assistants = assistants.filter(name__iexact=given.assistant)
    else:
        own = set(visible_frozen(actor, snapshot).values_list("answer__assistant", flat=True))
        if len(own) > 1:
            raise Invalid("The cases come from several assistants. Name the one that is tested.")
        assistants = assistants.filter(pk__in=own)
    if (assistant := assistants.first()) is None:
        raise NotFound("assistant")
    run = Run(
        snapshot=snapshot,
        label=given.label.strip(),
        assistant=assistant,
        reviewers_id=assistant.reviewers_id,
        person=actor if isinstance(actor, Person) else None,
        at=timezone.now(),
        is_asked=is_asked,
        allow_unsure=given.allow_unsure,
    )
    run.baseline = baseline_of(actor, run, given.baseline)
    return run
