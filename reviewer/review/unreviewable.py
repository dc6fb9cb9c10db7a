"""Work that will wait for ever unless a lead steps in. These count across all audiences."""

from collections import defaultdict
from itertools import chain

from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewer.accounts.actors import Permission
from reviewer.answers.models import Answer
from reviewer.answers.status import Status
from reviewer.review.answering.roster import Roster
from reviewer.review.answering.signers import Parts
from reviewer.review.models import Lane, Slot
from reviewer.review.queue import MOST_COUNTED

# Outside the leads' lane, a waiting claim has had at most one vote, one escalation and an author.
MOST_WHO_DECIDED = 3
AWAITING_SIGNOFF = Q(state__status=Status.AWAITING_SIGNOFF, state__replaced_by_id=None)


def count_unreviewable() -> int:
    """Waiting claims that nobody will be offered, for either cause."""
    roster = Roster()
    return count_unstaffed(roster) + stranded_slots(roster).count()


def count_unstaffed(roster: Roster) -> int:
    """Claims whose audience has nobody left who could decide them."""
    sizes = {x: len(roster.who_may(Permission.REVIEW, x)) for x in roster.audiences}
    empty = [audience for audience, size in sizes.items() if not size]
    small = [audience for audience, size in sizes.items() if 0 < size <= MOST_WHO_DECIDED]

    # Each through an index. The first `exclude` is what lets SQLite use the side lanes'.
    escalated = Slot.objects.exclude(lane=Lane.NEW).filter(lane=Lane.ESCALATED)
    begun = Slot.objects.filter(audience__in=small).exclude(decided_by={})
    columns = ("audience", "lane", "decided_by")
    stuck = sum(
        all(
            str(person.pk) in decided_by
            for person in roster.who_may(
                Permission.RULE if lane == Lane.ESCALATED else Permission.REVIEW, audience
            )
        )
        for audience, lane, decided_by in chain(
            escalated.exclude(audience__in=empty).values_list(*columns),
            begun.exclude(lane=Lane.ESCALATED).values_list(*columns),
        )
    )
    return stuck + Slot.objects.filter(audience__in=empty).values("claim").distinct().count()


def stranded_slots(roster: Roster) -> QuerySet[Slot]:
    """Kept for someone who has since left, or lost the role or the access, while others could."""
    assigned = Slot.objects.filter(assignee__isnull=False)
    lost = defaultdict(list)
    for assignee, audience in assigned.values_list("assignee", "audience").distinct():
        reviewers = roster.who_may(Permission.REVIEW, audience)
        if reviewers and all(person.pk != assignee for person in reviewers):
            lost[assignee].append(audience)
    if not lost:
        return assigned.none()
    theirs = Q(*(Q(assignee=x, audience__in=each) for x, each in lost.items()), _connector=Q.OR)
    return assigned.filter(theirs, turn__gt=timezone.now())


def count_unsignable(roster: Roster) -> int:
    """Among those that have waited longest, which is where such answers gather."""
    waiting = Answer.objects.filter(AWAITING_SIGNOFF).select_related("state")
    needed = waiting.only("requester_id", "issued_by", "corrects", "state__audience")
    oldest = list(needed.order_by("state__answer_id")[:MOST_COUNTED])
    parts = Parts(oldest)
    return sum(not parts.signers(answer, roster) for answer in oldest)
