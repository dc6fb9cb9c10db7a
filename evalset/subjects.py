"""Snapshots and runs on the ledger's page. An auditor learns their names, but has no link."""

from collections.abc import Iterator, Mapping
from uuid import UUID

from django.urls import reverse

from evalset.runs.audit import RESULT_SETTLED, RUN_JUDGED, RUN_STARTED
from evalset.runs.models import Result, Settlement
from evalset.runs.reading import known_runs
from evalset.snapshots.audit import SNAPSHOT_FROZEN
from evalset.snapshots.reading import known_snapshots
from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.answers.access import audiences_of
from reviewer.review.auditing.subjects import Subject


def describe_events(viewer: Person, ids: Mapping[str, set[UUID]]) -> Iterator[Subject]:
    def link(route: str, *arguments: object) -> str | None:
        return reverse(route, args=arguments) if may(viewer, Permission.SEE_RESULTS) else None

    for snapshot in known_snapshots(viewer).filter(pk__in=ids[SNAPSHOT_FROZEN.name]):
        path = link("snapshots:snapshot", snapshot.name)
        yield Subject(id=snapshot.id, name=snapshot.name, path=path)

    run_ids = _runs_of(viewer, ids)
    runs = known_runs(viewer).select_related("snapshot").in_bulk(set(run_ids.values()))
    for subject, run_id in run_ids.items():
        if run := runs.get(run_id):
            details = [f"Against the snapshot {run.snapshot.name}"]
            yield Subject(id=subject, name=run.name, path=link("runs:run", run.id), details=details)


def _runs_of(viewer: Person, ids: Mapping[str, set[UUID]]) -> dict[UUID, UUID]:
    """The run behind each subject. A settlement is known only to those who may read its case."""
    batches = Result.objects.filter(batch_id__in=ids[RUN_JUDGED.name])
    settlements = Settlement.objects.filter(
        pk__in=ids[RESULT_SETTLED.name],
        result__frozen__answer__state__audience__in=audiences_of(viewer),
    )
    return {
        **{pk: pk for pk in ids[RUN_STARTED.name]},
        **dict(batches.values_list("batch_id", "run").distinct()),
        **dict(settlements.values_list("pk", "result__run")),
    }
