"""An answer's timeline: each thing that happened to it, with its event in the ledger."""

from reviewer.ledger.models import Event
from reviewer.ledger.registry import actions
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


def timeline_of(record: Record) -> list[Happening]:
    found = [each for find in _FINDERS for each in find(record)]
    candidates = Event.objects.filter(
        subject__in={subject for _, subject, _ in found}, action__in=actions
    )
    # By what they cover: a correction writes an answer and decisions under actions of its own.
    events = {(actions[event.action].covers, event.subject): event for event in candidates}
    names = actor_names(record.viewer, (event.actor for event in events.values()))
    for action, subject, happening in found:
        if event := events.get((action.covers, subject)):
            happening.event, happening.by = event.number, happening.by or names[event.actor]
    return sorted((each for _, _, each in found), key=lambda x: (x.at, x.event or 0))
