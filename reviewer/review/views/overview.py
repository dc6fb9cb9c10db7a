"""The queue page: what is waiting, tray by tray, and the filters to start from."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.accounts.models import Person
from reviewer.answers.access import audiences_of
from reviewer.answers.choices import assistant_choices, document_choices
from reviewer.answers.listing import citing
from reviewer.review.answering.backlog import unsigned_page, waiting_page
from reviewer.review.answering.roster import Roster
from reviewer.review.answering.trays import FOR_LEADS, LANES, PERSONAL, Tray, Trays
from reviewer.review.models import Slot
from reviewer.review.queue import MOST_COUNTED, QueueFilter, count_claims
from reviewer.review.templatetags.review import waiting_count
from reviewer.review.unreviewable import count_unsignable, count_unstaffed, stranded_slots
from reviewer.schemas import Input, parse_query
from reviewer.support.kinds import KIND_CHOICES
from spans.among import among, few_ids


class Choice(Input):
    show: Tray | None = None


class Tab(NamedTuple):
    tray: Tray
    query: str
    size: int


def queue(request: SignedInRequest) -> HttpResponse:
    person, cursor = request.user, request.GET.get("cursor")
    tray, wanted = _chosen(request)
    trays, is_filtered = Trays(person), wanted != QueueFilter(lane=tray.lane, order=wanted.order)
    context: dict[str, object] = {}
    if tray == Tray.SIGN_OFF:
        unsigned = unsigned_page(person, trays.awaiting_signoff(), cursor, Roster())
        context["unsigned"], context["next_cursor"] = unsigned
    else:
        slots = _by_way_of_citations(person, trays.slots(tray, wanted), wanted.document)
        rows, next_cursor = waiting_page(person, slots, cursor)
        context = {"rows": rows, "next_cursor": next_cursor}
        if is_filtered:  # A filter that finds little reads much, so is not run again to count.
            listed = min(sum(len(row.claims) for row in rows), MOST_COUNTED)
            context["size"] = count_claims(slots) if cursor or next_cursor else listed

    sections = {"": PERSONAL, "Lanes": LANES}
    if may(person, Permission.RULE):
        sections["For leads"] = FOR_LEADS
        context |= _stuck(person)
    sizes = trays.sizes()
    context.setdefault("size", sizes[tray])
    context |= {
        "sections": {
            name: [Tab(each, _query(each), sizes[each]) for each in section]
            for name, section in sections.items()
        },
        "tray": tray,
        "wanted": wanted,
        "is_filtered": is_filtered,
        "to_sign": sizes.get(Tray.SIGN_OFF),
        "most": MOST_COUNTED,
        "now": timezone.now(),
        "assistants": assistant_choices(person),
        "documents": document_choices(person),
        "kinds": KIND_CHOICES,
    }
    return render(request, "review/queue.html", context)


def waiting(request: SignedInRequest) -> HttpResponse:
    return HttpResponse(waiting_count(request.user), content_type="text/plain")


def _chosen(request: SignedInRequest) -> tuple[Tray, QueueFilter]:
    wanted = parse_query(QueueFilter, request.GET)
    of_lane = next((each for each in LANES if each.lane == wanted.lane), Tray.ALL)
    tray = parse_query(Choice, request.GET).show or of_lane
    if tray in (Tray.SIGN_OFF, Tray.ASSIGNED):
        return tray, QueueFilter()
    return tray, wanted.model_copy(update={"lane": tray.lane or wanted.lane})


def _by_way_of_citations(person: Person, slots: QuerySet[Slot], name: str | None) -> QuerySet[Slot]:
    """The same slots. Only for a document that much of the queue cites is the queue the way in."""
    answers = few_ids(citing(person, name), "answer") if name else None
    return slots if answers is None else slots.filter(among("answer", answers))


def _query(tray: Tray) -> str:
    return "" if tray == Tray.ALL else f"?{'lane' if tray in LANES else 'show'}={tray}"


def _stuck(person: Person) -> dict[str, object]:
    roster = Roster()
    stranded = stranded_slots(roster).values("answer").distinct()
    return {
        "unstaffed": count_unstaffed(roster),
        "unsignable": count_unsignable(roster),
        "stranded": stranded.count(),
        "may_return": stranded.filter(audience__in=audiences_of(person)).exists(),
    }
