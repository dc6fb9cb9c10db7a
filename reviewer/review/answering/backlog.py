"""One page of a tray's answers."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewer.accounts.models import Person
from reviewer.answers.access import visible_answers
from reviewer.answers.dossier import load_dossiers
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer
from reviewer.paging import PAGE_SIZE, paginate
from reviewer.refusals import Invalid
from reviewer.review.answering.roster import Roster
from reviewer.review.answering.signers import Bar, Parts
from reviewer.review.answering.signing import obstacles
from reviewer.review.answering.trays import LAST_VERDICT
from reviewer.review.models import Lane, Slot, Verdict

MOST_SLOTS = 900  # Read for one page, which is shorter if its answers are very long.


@dataclass(frozen=True)
class Waiting:
    answer: Answer
    claims: list[UUID]
    causes: set[str]  # Its lanes, with the leads' told apart as "escalation" or "disagreement".
    is_in_use: bool  # By someone else, right now.


@dataclass(frozen=True)
class Unsigned:
    answer: Answer
    obstacles: list[str]
    bar: Bar | None
    signers: list[Person]


def waiting_page(
    person: Person, slots: QuerySet[Slot], cursor: str | None
) -> tuple[list[Waiting], str | None]:
    """In the queue's own order: soonest due, then oldest."""
    # No DISTINCT, which would make SQLite read the whole backlog before it sorts.
    ordered = slots.filter(_after(cursor)).order_by("turn", "answer_id")
    window = list(ordered.values_list("turn", "answer_id", "pk")[:MOST_SLOTS])
    places = list(dict.fromkeys((turn, answer_id) for turn, answer_id, _ in window))
    whole = places[:-1] if len(window) == MOST_SLOTS and len(places) > 1 else places
    ids = [answer_id for _, answer_id in whole[:PAGE_SIZE]]
    answers = visible_answers(person).select_related("state__assignee").in_bulk(ids)

    by_answer, now = defaultdict(list), timezone.now()
    on_page = Slot.objects.filter(pk__in=[pk for _, each, pk in window if each in answers])
    for slot in on_page.annotate(sent_by=LAST_VERDICT).order_by("claim_id"):
        by_answer[slot.answer_id].append(slot)
    rows = [
        Waiting(
            answers[pk],
            claims=list(dict.fromkeys(slot.claim_id for slot in by_answer[pk])),
            causes={_cause(slot.lane, slot.sent_by) for slot in by_answer[pk]},
            is_in_use=any(_is_anothers(slot, person, now) for slot in by_answer[pk]),
        )
        for pk in ids
        if by_answer[pk]  # It may have been decided between the queries.
    ]
    if len(places) == len(ids) and len(window) < MOST_SLOTS:
        return rows, None
    turn, last = places[len(ids) - 1]
    return rows, f"{last}_{turn.isoformat()}"


def unsigned_page(
    person: Person, answers: QuerySet[Answer], cursor: str | None, roster: Roster
) -> tuple[list[Unsigned], str | None]:
    """Oldest first."""
    page, entitlements = paginate(answers, cursor, order="pk"), Entitlements()
    parts = Parts(page.rows)
    entitlements.preload(page.rows)
    rows = [
        Unsigned(
            dossier.answer,
            obstacles(dossier, entitlements),
            parts.bar(person, dossier.answer),
            parts.signers(dossier.answer, roster),
        )
        for dossier in load_dossiers(page.rows)
    ]
    return rows, page.next_cursor


def _after(cursor: str | None) -> Q:
    if not cursor:
        return Q()
    try:
        answer, moment = cursor.split("_")
        answer_id, turn = UUID(answer), datetime.fromisoformat(moment)
        if turn.tzinfo != UTC:
            raise ValueError(moment)
    except ValueError:
        raise Invalid("The cursor is not one that this list gave out.") from None
    return Q(turn__gte=turn) & (Q(turn__gt=turn) | Q(answer__gt=answer_id))


def _cause(lane: str, last_verdict: str | None) -> str:
    if lane != Lane.ESCALATED:
        return lane
    return "escalation" if last_verdict == Verdict.ESCALATE else "disagreement"


def _is_anothers(slot: Slot, person: Person, now: datetime) -> bool:
    return slot.holder_id != person.pk and slot.expires_at is not None and slot.expires_at > now
