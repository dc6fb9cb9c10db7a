"""A document's versions: when each was in force, and who uploaded or voided it."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from uuid import UUID

from reviewer.accounts.models import Person
from reviewer.ledger.models import Event
from reviewer.library.audit import VERSION_UPLOADED, VERSION_VOIDED
from spans.models import Version
from spans.timeline import ALWAYS, FOREVER, Standing, Timeline


@dataclass(frozen=True)
class Record:
    version: Version
    standing: Standing
    has_tenure: bool  # False for one that never is in force.
    since: datetime | None
    until: datetime | None
    uploaded_by: str | None  # None for a command run on the server.
    voided_by: str | None
    fallback: Version | None  # What would be in force in its place, were it voided.


def load_history(timeline: Timeline, moment: datetime) -> list[Record]:
    """The latest to take effect comes first."""
    people, records = _people_behind(timeline), []
    before = {later: earlier for earlier, later in pairwise(timeline.valid)}
    for version in reversed(timeline.versions):
        since, until = timeline.tenures.get(version.id, (ALWAYS, FOREVER))
        records.append(
            Record(
                version=version,
                standing=timeline.standing(version, moment),
                has_tenure=version.id in timeline.tenures,
                since=None if since == ALWAYS else since,
                until=None if until == FOREVER else until,
                uploaded_by=people.get((version.id, VERSION_UPLOADED.name)),
                voided_by=people.get((version.id, VERSION_VOIDED.name)),
                fallback=before.get(version),
            )
        )
    return records


def failure_of(version: Version, standing: Standing) -> str | None:
    """Why it could not be read, and what to do if that holds answers back, or is going to."""
    if version.status != "failed":
        return None
    if standing in (Standing.VOID, Standing.SUPERSEDED):
        return version.extraction.error
    return (
        f"{version.extraction.error} This version must be voided or replaced: while it is in "
        "force, no answer that rests on this document is releasable."
    )


def _people_behind(timeline: Timeline) -> dict[tuple[UUID, str], str]:
    events = Event.objects.filter(subject__in=timeline.by_id, actor__startswith="person:")
    rows = list(events.values_list("subject", "action", "actor"))
    people = Person.objects.filter(pk__in={actor.partition(":")[2] for *_, actor in rows})
    names = {person.ledger_name: person.username for person in people}
    return {(subject, action): names[actor] for subject, action, actor in rows}
