"""How much is waiting that nobody is able to review."""

from functools import cache

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.answers.models import Audience
from reviewer.review.models import Lane, Slot


def count_unreviewable() -> int:
    people = Person.objects.filter(is_active=True).prefetch_related("groups")
    audiences_of = cache(
        lambda groups: set(Audience.objects.including(groups).values_list("pk", flat=True))
    )
    reviewers = {
        person: audiences_of(frozenset(group.name for group in person.groups.all()))
        for person in people
        if may(person, Permission.REVIEW)
    }

    untouched = Slot.objects.filter(decided_by={}).exclude(
        audience__in=set().union(*reviewers.values())
    )
    stuck = sum(
        not any(
            audience in audiences
            and str(person.pk) not in decided_by
            and (lane != Lane.ESCALATED or may(person, Permission.RULE))
            for person, audiences in reviewers.items()
        )
        for audience, lane, decided_by in Slot.objects.exclude(decided_by={}).values_list(
            "audience", "lane", "decided_by"
        )
    )
    return untouched.values("claim").distinct().count() + stuck
