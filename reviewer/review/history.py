"""Earlier decisions, as far as a person may see them."""

from collections import Counter, defaultdict
from datetime import datetime
from uuid import UUID

from django.db.models import Count, QuerySet
from django.utils import timezone

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.answers.access import includes
from reviewer.answers.dossier import Dossier, Entry
from reviewer.answers.status import State
from reviewer.review.models import Decision, Undo, Verdict
from spans.compiled import compiled


def whole_history(dossier: Dossier) -> dict[UUID, list[Decision]]:
    """By claim, oldest first. Show it only through `visible_decisions`."""
    decisions = Decision.objects.filter(answer=dossier.answer).order_by("number")
    history = defaultdict(list)
    for decision in decisions.select_related("reviewer", "undo__person"):
        history[decision.claim_id].append(decision)
    return history


def visible_history(person: Person, dossier: Dossier) -> dict[UUID, list[Decision]]:
    history = whole_history(dossier)
    return {e.claim.id: visible_decisions(person, e, history[e.claim.id]) for e in dossier.entries}


def visible_decisions(person: Person, entry: Entry, decisions: list[Decision]) -> list[Decision]:
    """Until a claim is settled, nobody who might yet decide it sees another's verdict."""
    seen = _open_to(person, entry, decisions)
    return [each for each in decisions if each.reviewer_id == person.pk or each in seen]


def _open_to(person: Person, entry: Entry, decisions: list[Decision]) -> list[Decision]:
    if not may(person, Permission.REVIEW):
        return decisions
    if entry.state == State.ESCALATED and not _sees_as_a_lead(person, decisions):
        return [each for each in decisions if each.verdict == Verdict.ESCALATE]
    if entry.state == State.STALE:  # Up to the approval that lapsed.
        lapsed = (x.number for x in decisions if x.id == entry.claim.standing.decision_id)
        return decisions[: next(lapsed, 0)]
    return [] if entry.state == State.PENDING else decisions


def _sees_as_a_lead(person: Person, decisions: list[Decision]) -> bool:
    """Not the one who escalated it, who could look, undo that, and then vote."""
    last = [(each.reviewer_id, each.verdict) for each in decisions if not each.is_undone][-1:]
    return may(person, Permission.RULE) and last != [(person.pk, Verdict.ESCALATE)]


def count_today(person: Person) -> Counter[str]:
    """The person's decisions, by lane."""
    return Counter(dict(_count_since(person.pk, _midnight())))


def latest_today(person: Person) -> Decision | None:
    return next(iter(_latest_since(person, _midnight())), None)


@compiled
def _count_since(reviewer: int, moment: datetime) -> QuerySet[Decision, tuple[str, int]]:
    return _made_since(reviewer, moment).values_list("lane").annotate(Count("pk"))


@compiled
def _latest_since(person: Person, moment: datetime) -> QuerySet[Decision]:
    made = _made_since(person.pk, moment)
    visible = made.filter(includes(person, "answer__state__audience"))
    return visible.select_related("claim").order_by("-decided_at")[:1]


def _made_since(reviewer: int, moment: datetime) -> QuerySet[Decision]:
    # Not `standing()`, for which PostgreSQL would read every undo that there has ever been.
    undone = Undo.objects.filter(undone_at__gte=moment).values("decision")
    made = Decision.objects.filter(reviewer=reviewer, decided_at__gte=moment, carried_from=None)
    return made.exclude(pk__in=undone)


def _midnight() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
