"""Which claims a person can be offered, and in what order."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from enum import Enum, auto
from typing import Literal
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import Case, Count, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.expressions import RawSQL
from django.utils import timezone

from reviewer.accounts.actors import Permission, may, require
from reviewer.accounts.models import Assistant, Person
from reviewer.answers.access import audiences_of, includes, named_audiences
from reviewer.answers.listing import documents_called, on_a_claim_with
from reviewer.answers.models import Audience, Citation
from reviewer.review.models import ON_REQUEST, Lane, Skip, Slot
from reviewer.schemas import Input, Name
from reviewer.support.kinds import Kind
from spans.among import among
from spans.compiled import compiled

MOST_COUNTED = 500
FRONT = 120  # Slots: those that a roomful of reviewers have begun, and a few more.
_ORDER = ("turn", "answer_id", "claim_id", "pk")


class QueueFilter(Input):
    assistant: Name | None = None
    document: Name | None = None
    kind: Kind | None = None
    lane: Lane | None = None
    order: Literal["doubt"] | None = None  # What the support checker doubts comes first.

    @property
    def query_key(self) -> str:
        return self.query_string

    @property
    def query_string(self) -> str:
        chosen = self.model_dump(mode="json", exclude_none=True)
        return f"?{urlencode(chosen)}" if chosen else ""


EVERYTHING = QueueFilter()


class _Pool(Enum):
    """An answer is best read by one person, so join another's only when nothing else is left."""

    DOUBTED = auto()
    FRONT = auto()  # A short cut into the next, for those who may read much.
    UNTOUCHED = auto()
    ANY = auto()


def waiting_for(
    person: Person, wanted: QueueFilter = EVERYTHING, audiences: Sequence[int] | None = None
) -> QuerySet[Slot]:
    """`audiences` are the person's own, if they are at hand."""
    # By name, or the planner would scan others' backlog.
    ids = named_audiences(person) if audiences is None else audiences
    slots = _offerable(person, wanted, *_circumstances(person, wanted))
    return slots.filter(among("audience", ids)) if ids else slots.none()


def count_waiting(person: Person, wanted: QueueFilter = EVERYTHING) -> int:
    return count_claims(waiting_for(person, wanted).order_by("audience_id", *_ORDER))


def count_claims(slots: QuerySet[Slot]) -> int:
    """Up to `MOST_COUNTED`: the figure is on every page, so it must not grow costly."""
    first = slots.values("claim")[: 2 * MOST_COUNTED]  # At most two to a claim.
    return min(first.aggregate(claims=Count("claim", distinct=True))["claims"], MOST_COUNTED)


def next_slot(person: Person, wanted: QueueFilter, *, after: UUID | None) -> Slot | None:
    """`after` is the answer that the person was last at."""
    for first_two in _by_preference(person, wanted, after):
        if first_two:
            # Of a claim's two slots, the one that they already hold.
            held = (
                x
                for x in first_two
                if x.claim_id == first_two[0].claim_id and x.holder_id == person.pk
            )
            return next(held, first_two[0])
    return None


def _by_preference(person: Person, wanted: QueueFilter, after: UUID | None) -> Iterator[list[Slot]]:
    circumstances = _circumstances(person, wanted)
    yield _own(person, wanted, after, *circumstances)
    for pool in _Pool:
        if pool is not _Pool.DOUBTED or wanted.order:
            yield _first_in(person, wanted, pool, *circumstances)


@compiled
def _own(
    person: Person,
    wanted: QueueFilter,
    after: UUID | None,
    now: datetime,
    today: date,
    documents: list[int],
) -> QuerySet[Slot]:
    slots = _offerable(person, wanted, now, today, documents)
    slots = slots.filter(free_for(person, now), includes(person, "audience"))
    begun = Q(holder=person) | Q(answer=after)
    own = slots.filter(begun | Q(assignee=person))
    return own.order_by(Case(When(begun, then=0), default=1), *_ORDER)[:2]


@compiled
def _first_in(
    person: Person,
    wanted: QueueFilter,
    pool: _Pool,
    now: datetime,
    today: date,
    documents: list[int],
) -> QuerySet[Slot]:
    slots = _offerable(person, wanted, now, today, documents).filter(free_for(person, now))
    if pool is not _Pool.ANY:
        in_use = Slot.objects.filter(holder__isnull=False, expires_at__gt=now)
        slots = slots.exclude(answer__in=in_use.exclude(holder=person).values("answer"))
    if pool is _Pool.DOUBTED:
        slots = slots.filter(is_doubted=True)

    if pool is _Pool.FRONT:
        front = decidable_by(person).order_by(*_ORDER).values("pk")[:FRONT]
        slots = slots.filter(includes(person, "audience"), pk__in=front)
    elif wanted.document:  # Its citations are the short way in, and are not read for each audience.
        slots = slots.filter(audience__in=audiences_of(person))
    else:
        slots = _head_of_each(audiences_of(person), slots)
    return slots.order_by(*_ORDER)[:2]


def _head_of_each(audiences: RawSQL, slots: QuerySet[Slot]) -> QuerySet[Slot]:
    """One index probe per audience, so a person who may read little never scans the backlog."""
    head = slots.filter(audience=OuterRef("pk")).order_by(*_ORDER).values("pk")[:1]
    heads = Audience.objects.filter(pk__in=audiences).values(head=Subquery(head))
    return Slot.objects.filter(pk__in=heads)


def free_for(person: Person, now: datetime) -> Q:
    return Q(holder=None) | Q(holder=person) | Q(expires_at__lte=now)


def decidable_by(person: Person) -> QuerySet[Slot]:
    """By role and by history. Callers add the audience."""
    require(person, Permission.REVIEW)
    slots = Slot.objects.exclude(decided_by__has_key=str(person.pk))
    return slots if may(person, Permission.RULE) else slots.exclude(lane=Lane.ESCALATED)


def _circumstances(person: Person, wanted: QueueFilter) -> tuple[datetime, date, list[int]]:
    """What a compiled query may not find out for itself."""
    return timezone.now(), timezone.localdate(), documents_called(person, wanted.document)


def _offerable(
    person: Person, wanted: QueueFilter, now: datetime, today: date, documents: list[int]
) -> QuerySet[Slot]:
    skipped = Skip.objects.filter(person=person, day=today).values("claim")
    # Once it is overdue, an answer that was assigned is anyone's.
    not_anothers = Q(assignee=None) | Q(assignee=person) | Q(turn__lte=now)
    slots = decidable_by(person).exclude(claim__in=skipped).filter(not_anothers)
    if wanted.assistant:
        named = Assistant.objects.filter(name=wanted.assistant).values("pk")
        slots = slots.filter(assistant=Subquery(named))  # Joined, its index would give no order.
    if wanted.document:
        slots = slots.filter(on_a_claim_with(Citation.objects.filter(document__in=documents)))
    if wanted.kind:
        slots = slots.filter(kind=wanted.kind)
    if wanted.lane not in (None, Lane.NEW):
        slots = slots.exclude(lane=Lane.NEW)  # SQLite uses a partial index only on its very words.
    if wanted.lane:
        return slots.filter(lane=wanted.lane)
    return slots.exclude(lane__in=ON_REQUEST)
