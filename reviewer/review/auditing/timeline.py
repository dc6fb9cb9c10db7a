"""An answer's timeline: each thing that happened to it, with its event in the ledger."""

from typing import NamedTuple

from reviewer.ledger.models import Event
from reviewer.review.auditing import consequences, deeds, sources
from reviewer.review.auditing.happenings import Happening
from reviewer.review.auditing.record import Record
from reviewer.review.auditing.wording import actor_names

_FINDERS = (
    deeds.arrival,
    deeds.decisions,
    deeds.management,
    sources.matches,
    sources.revisions,
    sources.document_changes,
    consequences.standings,
)


class Timeline(NamedTuple):
    happenings: list[Happening]
    events: list[Event]


def timeline_of(record: Record) -> Timeline:
    found = [each for find in _FINDERS for each in find(record)]
    candidates = Event.objects.filter(subject__in={subject for _, subject, _ in found})
    events = {(event.action, event.subject): event for event in candidates}
    names = actor_names(record.viewer, (event.actor for event in events.values()))
    used = {}
    for action, subject, happening in found:
        if event := events.get((action.name, subject)):
            happening.event, happening.by = event.number, happening.by or names[event.actor]
            used[event.number] = event
    happenings = sorted((each for _, _, each in found), key=lambda x: (x.at, x.event or 0))
    return Timeline(happenings, [used[number] for number in sorted(used)])
