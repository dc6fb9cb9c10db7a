"""Searching the ledger."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone
from pydantic import AfterValidator, BaseModel, StringConstraints

from reviewer.accounts.actors import Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.access import visible_answers
from reviewer.answers.models import Answer
from reviewer.ledger import registry
from reviewer.ledger.models import GENESIS, Event, Head
from reviewer.paging import paginate
from reviewer.refusals import Invalid
from reviewer.review.auditing.subjects import Subject, describe, subjects_about
from reviewer.review.auditing.wording import actor_names, actors_called, kind_of
from reviewer.review.models import Decision
from reviewer.schemas import Input, Name
from spans.timeline import ALWAYS, FOREVER

HASH = "[0-9a-f]{64}"
NUMBER = "[0-9]{1,18}"
YEARS = range(1900, 3000)


def _with_zone(moment: datetime) -> datetime:
    if moment.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}")
    return moment if timezone.is_aware(moment) else timezone.make_aware(moment)


def _known_kind(action: str) -> str:
    if action not in registry.actions:
        raise ValueError(f"must be one of {', '.join(sorted(registry.actions))}")
    return action


Moment = Annotated[datetime, AfterValidator(_with_zone)]


class EventFilter(Input):
    id: Name | None = None
    action: Annotated[str, AfterValidator(_known_kind)] | None = None
    actor: Name | None = None
    since: Moment | None = None
    before: Moment | None = None
    cursor: Annotated[str, StringConstraints(pattern=f"^{NUMBER}$")] | None = None


class HeadOut(BaseModel):
    number: int
    hash: str


class EventOut(BaseModel):
    number: int
    at: datetime
    action: str
    kind: str
    actor: str
    actor_name: str
    subject: Subject | None
    facts_hash: str
    previous_hash: str | None
    hash: str


class EventsOut(BaseModel):
    results: list[EventOut]
    next_cursor: str | None
    head: HeadOut


def search_ledger(viewer: Person, wanted: EventFilter) -> EventsOut:
    require(viewer, Permission.AUDIT)
    events, answers = Event.objects.all(), visible_answers(viewer, few=True)
    if wanted.since and wanted.before and wanted.since >= wanted.before:
        raise Invalid("The period ends before it begins.")
    if wanted.id:
        events, answers = _identified(viewer, wanted.id.strip().lower(), answers)
    if wanted.action:
        events = events.filter(action=wanted.action)
    if wanted.actor:
        events = events.filter(actor__in=actors_called(viewer, wanted.actor.strip()))
    if wanted.since or wanted.before:
        events = _during(events, wanted.since or ALWAYS, wanted.before or FOREVER)
    page = paginate(events, wanted.cursor, order="-number")
    results = present(viewer, page.rows, answers)
    return EventsOut(results=results, next_cursor=page.next_cursor, head=current_head())


def present(viewer: Person, events: Sequence[Event], answers: QuerySet[Answer]) -> list[EventOut]:
    subjects = describe(viewer, events, answers)
    names = actor_names(viewer, (event.actor for event in events))
    earlier = Event.objects.filter(number__in=[event.number - 1 for event in events])
    hashes = {0: GENESIS, **dict(earlier.values_list("number", "hash"))}
    return [
        EventOut(
            number=event.number,
            at=event.at,
            action=event.action,
            kind=kind_of(event.action),
            actor=event.actor,
            actor_name=names[event.actor],
            subject=subjects.get(event.subject),
            facts_hash=event.facts_hash,
            previous_hash=hashes.get(event.number - 1),
            hash=event.hash,
        )
        for event in events
    ]


def current_head() -> HeadOut:
    head = Head.objects.filter(pk=1).first() or Head()
    return HeadOut(number=head.number, hash=head.hash)


def _during(events: QuerySet[Event], since: datetime, before: datetime) -> QuerySet[Event]:
    """By a range of numbers, so that a page is read in order and no long period is sorted."""
    within = Event.objects.filter(at__gte=since, at__lt=before)
    ends = within.aggregate(first=Min("number", default=0), last=Max("number", default=0))
    between = events.filter(number__range=(ends["first"], ends["last"]))
    return between.exclude(Q(at__lt=since) | Q(at__gte=before))  # Clocks may differ.


def _identified(
    viewer: Person, text: str, answers: QuerySet[Answer]
) -> tuple[QuerySet[Event], QuerySet[Answer]]:
    """The events, and the answers to name in them. A hidden id finds what a missing one does."""
    if re.fullmatch(HASH, text):
        return Event.objects.filter(hash=text), answers
    if re.fullmatch(NUMBER, text):
        return Event.objects.filter(number=int(text)), answers
    try:
        pk = UUID(text)
    except ValueError:
        raise Invalid(
            "Search for the id of an answer, claim or decision, or for an event's number or hash."
        ) from None
    if answers.filter(pk=pk).exists():
        own = answers.filter(Q(pk=pk) | Q(corrects=pk))
        return Event.objects.filter(subject__in=subjects_about(pk)), own
    if answers.filter(claims=pk).exists():
        decisions = Decision.objects.filter(claim=pk)
        return Event.objects.filter(subject__in=decisions.values("pk")), answers
    events = Event.objects.filter(subject=pk)
    return (events if describe(viewer, list(events), answers) else events.none()), answers
