"""Retiring answers that are no longer in use. It is for good, and nothing is deleted."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.accounts.models import Assistant, Person
from reviewer.answers.access import visible_answers
from reviewer.answers.models import Answer
from reviewer.jobs import outbox
from reviewer.review.dockets import Docket, in_batches, lock_answers
from reviewer.review.events import ANSWER_RETIRED
from reviewer.review.models import Retirement
from reviewer.review.state import restate

SOONEST, LATEST = timedelta(minutes=1), timedelta(hours=1)  # Between two looks at the lifetimes.


def retire_answers(*, actor: Actor, answers: QuerySet[Answer], reason: str) -> int:
    """Those of `answers` that the actor may see. Returns how many were not retired already."""
    require(actor, Permission.RUN_QUEUE)
    chosen = visible_answers(actor).filter(pk__in=answers.values("pk"), state__is_retired=False)
    retired = 0
    for ids in in_batches(chosen):
        with transaction.atomic():
            retired += _retire(actor, lock_answers(ids), reason)
    return retired


def retire_expired(*, assistant_id: int) -> None:
    """A job, which comes round again for as long as the assistant has a lifetime."""
    days = Assistant.objects.values_list("lifetime_days", flat=True).get(pk=assistant_id)
    if not days:
        return
    now, lifetime = timezone.now(), timedelta(days=days)
    in_use = Answer.objects.filter(assistant=assistant_id, state__is_retired=False)
    expired = in_use.filter(answered_at__lte=now - lifetime)
    retire_answers(actor=OPERATOR, answers=expired, reason=f"Its lifetime of {days} days ended.")
    oldest = in_use.aggregate(at=Min("answered_at"))["at"] or now
    wait = min(max(oldest + lifetime - now, SOONEST), LATEST)
    outbox.enqueue_at(now + wait, retire_expired, assistant_id=assistant_id)


def _retire(actor: Actor, docket: Docket, reason: str) -> int:
    person, retirements = actor if isinstance(actor, Person) else None, []
    for dossier in (each for each in docket.dossiers if not each.answer.state.is_retired):
        dossier.answer.state.is_retired = True
        retirements.append(
            Retirement(answer_id=dossier.answer.id, person=person, at=dossier.as_of, reason=reason)
        )
    Retirement.objects.bulk_create(retirements)
    restate(actor, docket, {ANSWER_RETIRED: {each.answer_id: [each] for each in retirements}})
    return len(retirements)
