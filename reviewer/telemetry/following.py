"""Following the ledger, so that no decision or import pays for the figures.

A job does most of it, and whoever reads the figures does the rest first.
"""

from math import inf
from time import monotonic
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import F, QuerySet

from reviewer.accounts.models import Person, Role
from reviewer.answers.models import Answer, AnswerState, Citation
from reviewer.answers.trails import answers_named_by
from reviewer.intake.sheets.running import run_import
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.following import alone, events_between, last_event
from reviewer.ledger.models import Event, Head, Snapshot
from reviewer.ledger.snapshots import SETTINGS_CHANGED
from reviewer.refusals import Refusal
from reviewer.telemetry.models import Bookmark, Coverage, Observation, Unobserved
from reviewer.telemetry.observing import RULES, observe
from reviewer.telemetry.totals import (
    changed_access,
    follow_access,
    forget,
    insert_from,
    replace_observations,
)
from spans import bulk
from spans.models import Document

BATCH = 250  # Answers to a transaction. On SQLite every other writer waits for it.


class Behind(Refusal):
    status = 503

    def __init__(self) -> None:
        # A share, since a count would tell of answers that the reader may not see.
        left = Unobserved.objects.count() / max(AnswerState.objects.count(), 1)
        self.percent = min(int(100 * (1 - left)), 99)
        self.members = {"percent_counted": self.percent}
        super().__init__(f"The figures are still being counted: {self.percent}% done. Ask again.")


def make_current(person: Person, *, patience: float) -> None:
    """Afterwards the person's totals hold all that was committed before. `patience` is seconds."""
    if not (_is_current() or _advance(patience)):
        raise Behind
    _admit(person)


def catch_up() -> None:
    """However long it takes, and for every lead."""
    _advance(inf)
    _admit_leads()


def keep_up() -> None:
    """The periodic job. It leaves the machine to an import, and goes on at its next turn."""
    importing = Job.objects.filter(is_running=True, name=outbox.name_of(run_import))
    while not importing.exists():
        if _is_current() or _advance(seconds=1):
            _admit_leads()
            return


def _rules() -> str:
    return f"{RULES} {settings.TIME_ZONE}"


def _is_current() -> bool:
    at_head = Bookmark.objects.filter(rules=_rules(), event__in=Head.objects.values("number"))
    return at_head.exists() and not Unobserved.objects.exists()


def _advance(seconds: float) -> bool:
    """Whether it reached what was the ledger's head when it began."""
    deadline = monotonic() + seconds
    _read_ledger()
    while _observe_some() == BATCH:
        if monotonic() > deadline:
            return False
        bulk.give_way()
    return True


def _read_ledger() -> None:
    with alone(Bookmark) as bookmark:
        head = last_event()
        if bookmark.rules != _rules():
            _mark(Answer.objects.values_list("pk"))
        elif head > bookmark.event:
            events = events_between(bookmark.event, head)
            _mark(answers_named_by(events))
            _mark_regrouped(events)
            _mark_corrections()
        bookmark.event, bookmark.rules = head, _rules()
        bookmark.save()


def _mark(answer_ids: QuerySet[Any, tuple[UUID]]) -> int:
    """How many were not marked already."""
    return insert_from(Unobserved, "answer_id", answer_ids, "DO NOTHING")


def _mark_regrouped(events: QuerySet[Event]) -> None:
    """No event names the answers that move with a document, or with the answer they correct."""
    changes = Snapshot.objects.filter(
        pk__in=events.filter(action=SETTINGS_CHANGED.name).values("subject"),
        model=Document.__name__,
    )
    if documents := list(changes.values_list("row", flat=True).distinct()):
        observed = Observation.objects.alias(now=F("answer__state__audience"))
        moved = observed.exclude(audience=F("now"))
        citing = Citation.objects.filter(document__in=documents).values("answer")
        corrected = Answer.objects.filter(corrects__isnull=False).values("pk")
        _mark(moved.filter(answer__in=citing.union(corrected)).values_list("answer"))


def _mark_corrections() -> None:
    """Evidence attached to an answer narrows its corrections' audiences too, with no event."""
    corrections = Answer.objects.filter(corrects__in=Unobserved.objects.values("pk"))
    while _mark(corrections.values_list("pk")):
        pass  # Each turn reaches the corrections of those that the last one marked.


def _observe_some() -> int:
    with alone(Bookmark):
        ids = list(Unobserved.objects.order_by("pk").values_list("pk", flat=True)[:BATCH])
        if ids:
            replace_observations(ids, observe(ids))
            Unobserved.objects.filter(pk__in=ids).delete()
    return len(ids)


def _admit(person: Person) -> None:
    if any(changed_access(person)):
        with alone(Bookmark):
            follow_access(person)


def _admit_leads() -> None:
    """So that nobody's first visit has to add up their totals, and none are kept in vain."""
    leads = Person.objects.filter(is_active=True, roles__icontains=Role.LEAD)
    for person in leads:
        _admit(person)
    former = Coverage.objects.exclude(person__in=leads.all())
    if ids := set(former.values_list("person", flat=True)):
        with alone(Bookmark):
            forget(ids)
