"""Purging answers. Their rows and codes stay, and with them the figures and who decided what."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.answers.access import visible_answers
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.audit import ANSWER_PURGED
from reviewer.answers.models import Answer, AnswerState, Purge
from reviewer.ledger import chain, registry
from reviewer.ledger.erasing import Erasure
from reviewer.ledger.registry import Documents, Purgeable
from reviewer.refusals import Conflict
from reviewer.retention.batches import batches_of
from reviewer.retention.families import family_of
from reviewer.retention.holds import access_answer_row, holds_over, is_held, person_or_none
from reviewer.retention.inputs import valid_reason
from reviewer.retention.models import LegalHold
from reviewer.retention.tidying import SETTLING, tidy_soon
from reviewer.review.dockets import lock_answers
from reviewer.review.events import ANSWER_RETIRED
from reviewer.review.models import Retirement
from reviewer.review.state import restate
from spans import bulk


@transaction.atomic
def purge_answer(*, actor: Actor, answer_id: UUID, reason: str) -> list[UUID]:
    """With the answers that correct it or that it corrects. Returns those not purged before."""
    require(actor, Permission.PURGE)
    reason = valid_reason(reason)
    freeze_readerships(to_change_them=True)  # Or a correction might be issued meanwhile.
    if ids := answers_to_purge(actor, answer_id):
        purge_batch(actor, ids, reason)
        tidy_soon()
    return ids


def answers_to_purge(actor: Actor, answer_id: UUID) -> list[UUID]:
    """Refuses as the purge would."""
    require(actor, Permission.PURGE)
    answer = access_answer_row(actor, answer_id)
    ids = sorted(unpurged().filter(pk__in=family_of([answer_id])).values_list("pk", flat=True))
    if visible_answers(actor).filter(pk__in=ids).count() < len(ids):
        raise Conflict(
            "A corrected answer repeats its text, and your groups may not read that one. "
            "A lead who may read both can purge them."
        )
    if ids and LegalHold.objects.standing().filter(holds_over(answer)).exists():
        raise Conflict("It is under a legal hold, and cannot be purged until that is lifted.")
    return ids


def unpurged() -> QuerySet[Answer]:
    return Answer.objects.exclude(digest="")


def lock(ids: Sequence[UUID]) -> None:
    """First in a batch's transaction. Until it ends, no hold is placed and no period changes."""
    freeze_readerships()
    states = AnswerState.objects.filter(pk__in=ids).select_for_update(no_key=True)
    list(states.order_by("pk").values_list("pk"))


def purge_batch(actor: Actor, ids: Sequence[UUID], reason: str) -> None:
    """The caller holds the lock, and knows that none is purged or under a hold."""
    erasure = _blank(ids)
    # Loaded afterwards, so that the state follows from the facts as `verify` will find them.
    docket, person, now = lock_answers(ids), person_or_none(actor), timezone.now()
    purges = [Purge(answer_id=pk, person=person, at=now, reason=reason) for pk in ids]
    retirements = []
    for answer in (each.answer for each in docket.dossiers if not each.answer.state.is_retired):
        answer.state.is_retired = True
        retirements.append(Retirement(answer_id=answer.id, person=person, at=now))
    bulk.insert([*retirements, *purges])
    facts: chain.Facts = {
        ANSWER_RETIRED: {each.answer_id: [each] for each in retirements},
        ANSWER_PURGED: {each.answer_id: [each] for each in purges},
    }
    restate(actor, docket, facts)
    erasure.record(actor)


def blank_text(answers: QuerySet[Answer], *, quoting: Documents | None = None) -> None:
    """What a recorded purge still owes of these answers, unless a hold has come in between."""
    owed = Q(pk__in=[])
    for purgeable, rows in _text_of(answers.values("pk"), quoting):
        owed |= Q(pk__in=rows.exclude(purgeable.is_blank).values(purgeable.answer))
    for batch in batches_of(Answer.objects.filter(owed, ~is_held())):
        with transaction.atomic():
            lock(batch)
            ids = list(Answer.objects.filter(~is_held(), pk__in=batch).values_list("pk", flat=True))
            erasure = _blank(ids, quoting)
            restate(OPERATOR, lock_answers(ids))
            erasure.record(OPERATOR)
            tidy_soon(after=SETTLING)


def _blank(ids: Sequence[UUID], quoting: Documents | None = None) -> Erasure:
    erasure = Erasure()
    for _, rows in _text_of(ids, quoting):
        erasure.blank(rows)
    return erasure


def _text_of(
    answers: object, quoting: Documents | None
) -> Iterator[tuple[Purgeable, QuerySet[Any]]]:
    """Each table's rows for some answers: all, or only those that may quote some documents."""
    for model, purgeable in registry.purgeables.items():
        if purgeable.answer:
            rows = model._default_manager.filter(**{f"{purgeable.answer}__in": answers})
            if quoting is None:
                yield purgeable, rows
            elif repeating := purgeable.repeating(quoting):
                yield purgeable, rows.filter(repeating)
