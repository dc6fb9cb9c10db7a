"""Legal holds. Placing one waits out any batch of a purge, and every later batch sees it."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from reviewer.accounts.actors import (
    Actor,
    Permission,
    access_assistant,
    readable_documents,
    require,
)
from reviewer.accounts.models import Assistant, Person
from reviewer.answers.access import audiences_of, visible_answers
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.models import Answer, Citation
from reviewer.ledger import chain
from reviewer.library.access import access_document, is_purged
from reviewer.refusals import Conflict, NotFound
from reviewer.retention.audit import HOLD_LIFTED, HOLD_PLACED
from reviewer.retention.families import family_of
from reviewer.retention.inputs import valid_reason
from reviewer.retention.models import LegalHold, Lifting
from spans.models import Document

Target = Answer | Assistant | Document


@transaction.atomic
def place_hold(*, actor: Actor, target: Target, reason: str) -> LegalHold:
    """Placing the same one again changes nothing."""
    require(actor, Permission.PURGE)
    reason = valid_reason(reason)
    freeze_readerships(to_change_them=True)  # Each batch of a purge holds this lock, shared.
    target = _access(actor, target)
    if _is_gone(target):
        raise Conflict("It has been purged, so nothing is left to hold.")
    if same := LegalHold.objects.standing().filter(**on(target), reason=reason).first():
        return same
    hold = LegalHold.objects.create(
        **on(target), person=person_or_none(actor), at=timezone.now(), reason=reason
    )
    chain.record(actor, HOLD_PLACED, {hold.id: [hold]})
    return hold


@transaction.atomic
def lift_hold(*, actor: Actor, hold_id: UUID, reason: str) -> LegalHold:
    """Lifting it again changes nothing, not even the reason."""
    require(actor, Permission.PURGE)
    freeze_readerships(to_change_them=True)
    if (hold := visible_holds(actor).filter(pk=hold_id).first()) is None:
        raise NotFound("hold")
    _access(actor, hold.target)
    if not hold.is_lifted:
        lifting = Lifting.objects.create(
            hold=hold, person=person_or_none(actor), at=timezone.now(), reason=valid_reason(reason)
        )
        chain.record(actor, HOLD_LIFTED, {lifting.id: [lifting]})
    return hold


def visible_holds(actor: Actor) -> QuerySet[LegalHold]:
    require(actor, Permission.AUDIT)
    return LegalHold.objects.filter(
        Q(answer__state__audience__in=audiences_of(actor))
        | Q(assistant__reviewers__in=actor.group_names)
        | Q(document__in=readable_documents(actor))
    ).select_related("answer", "assistant", "document", "person", "lifting__person")


def is_held() -> Q:
    """A test of answers, true as of now. A purge makes it under the lock of its batch."""
    holds = LegalHold.objects.standing()
    if not holds.exists():
        return Q(pk__in=[])
    answers, assistants, documents = (
        holds.filter(**{f"{kind}__isnull": False}).values(kind)
        for kind in ("answer", "assistant", "document")
    )
    citations = Citation.objects.filter(document__in=documents)
    related = Answer.objects.exclude(corrects=None, state__replaced_by_id=None)
    direct = {
        *related.filter(pk__in=answers).values_list("pk", flat=True),
        *related.filter(pk__in=citations.values("answer")).values_list("pk", flat=True),
    }
    return (
        Q(assistant__in=assistants)
        | Q(pk__in=answers)
        | Q(Exists(citations.filter(answer=OuterRef("pk"))))
        | Q(pk__in=family_of(direct) - direct)
    )


def holds_over(answer: Answer) -> Q:
    """A test of holds: those that reach this answer."""
    family = family_of([answer.id])
    cited = Citation.objects.filter(answer__in=family).values("document")
    return Q(answer__in=family) | Q(assistant=answer.assistant_id) | Q(document__in=cited)


def on(target: Target) -> dict[str, Target]:
    return {str(target._meta.model_name): target}


def access_answer_row(actor: Actor, answer_id: UUID) -> Answer:
    if answer := visible_answers(actor).filter(pk=answer_id).first():
        return answer
    raise NotFound("answer")


def person_or_none(actor: Actor) -> Person | None:
    return actor if isinstance(actor, Person) else None


def _access(actor: Actor, target: Target) -> Target:
    match target:
        case Answer():
            return access_answer_row(actor, target.id)
        case Assistant():
            return access_assistant(actor, target.pk)
        case Document():
            return access_document(actor, target.key)


def _is_gone(target: Target) -> bool:
    if isinstance(target, Document):
        return is_purged(target)
    return isinstance(target, Answer) and target.is_purged
