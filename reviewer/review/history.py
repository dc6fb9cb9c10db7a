"""Earlier decisions, as far as a person may see them."""

from collections import defaultdict
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.answers.access import audiences_of
from reviewer.answers.dossier import Dossier
from reviewer.answers.status import State
from reviewer.review.models import Decision, Verdict


def visible_history(person: Person, dossier: Dossier) -> dict[UUID, list[Decision]]:
    """By claim. Until a claim is settled, nobody who might yet decide it sees another's verdict."""
    states = {entry.claim.id: entry.state for entry in dossier.entries}
    decisions = Decision.objects.filter(claim__in=states).order_by("number")
    history = defaultdict(list)
    for decision in decisions.select_related("reviewer", "undo__person"):
        if decision.reviewer_id == person.pk or _is_open_to(
            person, decision, states[decision.claim_id]
        ):
            history[decision.claim_id].append(decision)
    return history


def _is_open_to(person: Person, decision: Decision, state: State) -> bool:
    if state == State.ESCALATED:
        return may(person, Permission.RULE) or decision.verdict == Verdict.ESCALATE
    return state != State.PENDING


def decided_today(person: Person) -> QuerySet[Decision]:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    return Decision.objects.standing().filter(reviewer=person, decided_at__gte=midnight)


def latest_today(person: Person) -> Decision | None:
    visible = decided_today(person).filter(answer__state__audience__in=audiences_of(person))
    return visible.select_related("claim").order_by("-decided_at").first()
