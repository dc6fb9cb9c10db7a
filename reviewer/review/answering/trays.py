"""The trays of the queue page: what each holds for a person, and how much."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from reviewer.accounts.actors import Permission, may, require
from reviewer.accounts.models import Person
from reviewer.answers.access import audiences_of, named_audiences, visible_answers
from reviewer.answers.models import Answer
from reviewer.review.models import Decision, Lane, Slot, Verdict
from reviewer.review.queue import (
    EVERYTHING,
    MOST_COUNTED,
    QueueFilter,
    count_claims,
    waiting_for,
)
from reviewer.review.unreviewable import AWAITING_SIGNOFF
from spans.timeline import FOREVER


class Tray(models.TextChoices):
    ALL = "all", "Waiting for you"
    MINE = "mine", "Assigned to me"
    DUE = "due", "Due later"
    OVERDUE = "overdue", "Overdue"
    # Each of these is the lane of the same name.
    NEW = "new", "New claims"
    CHANGED = "changed", "Source changed"
    SAMPLE = "sample", "Low-risk samples"
    DOUBT = "doubt", "Low-risk claims to look at"
    DECLINED = "declined", "Declined samples"
    # For leads.
    ESCALATIONS = "escalations", "Escalations"
    DISAGREEMENTS = "disagreements", "Disagreements"
    SIGN_OFF = "sign_off", "Awaiting sign-off"
    ASSIGNED = "assigned", "Assigned to others"

    @property
    def lane(self) -> Lane | None:
        if self in (Tray.ESCALATIONS, Tray.DISAGREEMENTS):
            return Lane.ESCALATED
        return Lane(self.value) if self in Lane.values else None


PERSONAL = (Tray.ALL, Tray.MINE, Tray.DUE, Tray.OVERDUE)
LANES = (Tray.NEW, Tray.CHANGED, Tray.SAMPLE, Tray.DOUBT, Tray.DECLINED)
FOR_LEADS = (Tray.ESCALATIONS, Tray.DISAGREEMENTS, Tray.SIGN_OFF, Tray.ASSIGNED)

# A claim is with the leads because its last decision sent it there, or else because two differ.
_LAST = Decision.objects.standing().filter(claim=OuterRef("claim")).order_by("-number")
LAST_VERDICT = Subquery(_LAST.values("verdict")[:1])


@dataclass
class Trays:
    person: Person

    def slots(self, tray: Tray, wanted: QueueFilter = EVERYTHING) -> QuerySet[Slot]:
        """For any tray but that of sign-offs."""
        require(self.person, Permission.RULE if tray in FOR_LEADS else Permission.REVIEW)
        if tray == Tray.ASSIGNED:
            assigned = Slot.objects.filter(assignee__isnull=False).exclude(assignee=self.person)
            # As a subquery, so that the way in is the short index of assignees.
            return Slot.objects.filter(pk__in=assigned, audience__in=audiences_of(self.person))

        lane = tray.lane or wanted.lane
        slots = waiting_for(self.person, wanted.model_copy(update={"lane": lane}), self._audiences)
        if tray == Tray.MINE:
            return slots.filter(pk__in=self._mine)
        now, escalated = timezone.now(), Q(last_verdict=Verdict.ESCALATE)
        narrower = {
            Tray.DUE: Q(turn__gt=now, turn__lt=FOREVER),
            Tray.OVERDUE: Q(turn__lte=now),
            Tray.ESCALATIONS: escalated,
            Tray.DISAGREEMENTS: ~escalated,
        }
        return slots.alias(last_verdict=LAST_VERDICT).filter(narrower.get(tray, Q()))

    def awaiting_signoff(self) -> QuerySet[Answer]:
        require(self.person, Permission.SIGN_OFF)
        return visible_answers(self.person).filter(AWAITING_SIGNOFF)

    def sizes(self) -> dict[Tray, int]:
        """Of those that the person has."""
        is_lead = may(self.person, Permission.RULE)
        return {tray: self.count(tray) for tray in Tray if is_lead or tray not in FOR_LEADS}

    def count(self, tray: Tray, wanted: QueueFilter = EVERYTHING) -> int:
        """Claims, or answers to sign, up to `MOST_COUNTED`: no backlog makes it slow."""
        if tray == Tray.SIGN_OFF:
            return self.awaiting_signoff()[:MOST_COUNTED].count()
        return count_claims(self.slots(tray, wanted))

    @cached_property
    def _audiences(self) -> list[int]:
        return named_audiences(self.person)

    @property
    def _mine(self) -> QuerySet[Slot, Any]:
        """An escalation is kept for nobody, but it is still the assigned lead's to settle."""
        escalated = Slot.objects.exclude(lane=Lane.NEW).filter(
            lane=Lane.ESCALATED, answer__state__assignee=self.person
        )
        kept = Slot.objects.filter(assignee=self.person)
        return kept.values("pk").union(escalated.values("pk"), all=True)
