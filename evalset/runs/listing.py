"""What the pages list and count without loading a whole run."""

from typing import NamedTuple
from uuid import UUID

from evalset.runs.judging.verdicts import Outcome
from evalset.runs.models import Run
from evalset.runs.reading import outcome_now, visible_results, visible_runs
from evalset.snapshots.reading import extent_of, visible_snapshots
from reviewer.accounts.actors import Actor
from reviewer.paging import Page, paginate
from reviewer.schemas import Input, Name


class RunFilter(Input):
    snapshot: Name | None = None
    cursor: Name | None = None


class Progress(NamedTuple):
    done: int
    total: int


def list_runs(actor: Actor, wanted: RunFilter) -> Page[Run]:
    runs = visible_runs(actor)
    if wanted.snapshot:
        runs = runs.filter(snapshot__name=wanted.snapshot)
    return paginate(runs, wanted.cursor)


def progress_of(actor: Actor, run: Run) -> Progress:
    done, extent = visible_results(actor).filter(run=run).count(), extent_of(actor, run.snapshot)
    return Progress(done, extent.cases + extent.purged)


def snapshot_names(actor: Actor) -> list[str]:
    """The newest first."""
    return list(visible_snapshots(actor).order_by("-pk").values_list("name", flat=True))


def next_to_settle(actor: Actor, run: Run, after: UUID) -> UUID | None:
    results = visible_results(actor).filter(run=run, case_id__gt=after).alias(now=outcome_now())
    unsure = results.filter(judged=Outcome.UNSURE, now=Outcome.UNSURE).order_by("case_id")
    return unsure.values_list("case_id", flat=True).first()
