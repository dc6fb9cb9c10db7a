"""Keeping a run's results: all at once, or a batch at a time while it is under way."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from evalset.runs.audit import RUN_JUDGED
from evalset.runs.judging.verdicts import Why
from evalset.runs.models import Result, Run, Unfinished
from evalset.snapshots.reading import BATCH
from reviewer.accounts.actors import Actor
from reviewer.ledger import chain
from spans import bulk
from spans.facts import new_id


@transaction.atomic
def store(actor: Actor, run: Run, results: Sequence[Result], *, is_last: bool = False) -> bool:
    """Keeps the first result of each case, since a job may run twice. False once it is over."""
    if (unfinished := Unfinished.objects.select_for_update().filter(run=run).first()) is None:
        return False
    stored = run.results.all()
    if not is_last:
        stored = stored.filter(case_id__in=[result.case_id for result in results])
    had = set(stored.values_list("case_id", flat=True))
    new = list({x.case_id: x for x in reversed(results) if x.case_id not in had}.values())
    if is_last:
        new += without_answers(run, but=had | {result.case_id for result in new})
        unfinished.delete()
    batches = in_batches(new)
    bulk.insert(new)
    chain.record(actor, RUN_JUDGED, batches)
    return not unfinished.error


def without_answers(run: Run, *, but: set[UUID]) -> list[Result]:
    """Also for the cases that its author may not see: to those who may, it must not look whole."""
    why = Why.MISSING
    return [
        Result(run_id=run.id, frozen_id=pk, case_id=case, judged=why.outcome.value, why=why.value)
        for pk, case in run.snapshot.cases.values_list("pk", "case_id")
        if case not in but
    ]


def in_batches(results: Sequence[Result]) -> dict[UUID, Sequence[Result]]:
    """Numbers them for the ledger, which has an event for each batch."""
    batches = {new_id(): results[at : at + BATCH] for at in range(0, len(results), BATCH)}
    for batch_id, batch in batches.items():
        for result in batch:
            result.batch_id = batch_id
    return batches
