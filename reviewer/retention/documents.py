"""Purging a withdrawn document. Its key, title, dates and offsets stay."""

from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from reviewer.accounts.actors import OPERATOR, Actor, Permission, require
from reviewer.answers.access import visible_answers
from reviewer.answers.audiences import freeze_readerships
from reviewer.answers.models import Answer, Citation, Source
from reviewer.answers.status import Status
from reviewer.jobs import outbox
from reviewer.ledger import chain, registry
from reviewer.ledger.erasing import Erasure
from reviewer.ledger.registry import Documents
from reviewer.library.access import access_document, is_purged
from reviewer.library.models import StagedFile
from reviewer.refusals import Conflict
from reviewer.retention.answers import blank_text
from reviewer.retention.audit import DOCUMENT_PURGED
from reviewer.retention.batches import batches_of
from reviewer.retention.holds import is_held, person_or_none
from reviewer.retention.inputs import valid_reason
from reviewer.retention.models import DocumentPurge, LegalHold
from reviewer.retention.tidying import compact_search, discard_staged, remove_original, tidy_soon
from spans.models import Document, SearchEntry, TermCount
from spans.search.entries import count_terms

ROWS_AT_ONCE = 2000
IN_USE = Q(state__replaced_by_id=None) & ~Q(state__status__in=(Status.RETIRED, Status.BLOCKED))


class Reach(BaseModel):
    versions: int
    answers: int = Field(description="Those that lose their quotes of it, and that you may read.")


@transaction.atomic
def purge_document(*, actor: Actor, key: str, reason: str) -> Document:
    """Nobody can read it once this returns. Jobs remove the bulk, a batch at a time."""
    require(actor, Permission.PURGE)
    reason = valid_reason(reason)
    freeze_readerships(to_change_them=True)
    document = access_document(actor, key, lock=True)
    if is_purged(document):
        return document
    require_purgeable(actor, document)
    for digest in set(document.versions.values_list("sha256", flat=True)):
        outbox.enqueue(remove_original, digest=digest)
    outbox.enqueue(finish_document, document_id=document.pk)
    erasure = Erasure()
    erasure.blank(document.versions.all())
    purge = DocumentPurge.objects.create(
        document=document, person=person_or_none(actor), at=timezone.now(), reason=reason
    )
    chain.record(actor, DOCUMENT_PURGED, {purge.id: [purge]})
    erasure.record(actor)
    return document


def require_purgeable(actor: Actor, document: Document) -> None:
    require(actor, Permission.PURGE)
    if not document.withdrawn_at:
        raise Conflict("Only a withdrawn document can be purged. Withdraw it first.")
    if LegalHold.objects.standing().filter(document=document).exists():
        raise Conflict("It is under a legal hold, and cannot be purged until that is lifted.")
    if document.versions.filter(extraction=None).exists():
        raise Conflict("One of its versions is still being read. Try again when that is done.")
    for obstacle, kind, remedy in [
        (is_held(), "under a legal hold", "Lift the hold first."),
        (IN_USE, "in use", "Retire or purge them first."),
    ]:
        if _citing(Answer.objects.all(), document).filter(obstacle).exists():
            seen = _citing(visible_answers(actor), document).filter(obstacle).count()
            whose = f"{seen:,} that you may read" if seen else "none that your groups may read"
            raise Conflict(f"Answers {kind} rely on it ({whose}). {remedy}")


def reach_of(actor: Actor, document: Document) -> Reach:
    answers = _citing(visible_answers(actor), document)
    return Reach(versions=document.versions.count(), answers=answers.count())


def finish_document(*, document_id: int) -> None:
    """A job."""
    for model, purgeable in registry.purgeables.items():
        if purgeable.document:
            rows = model._default_manager.filter(**{purgeable.document: document_id})
            _blank_own(rows.exclude(purgeable.is_blank), document_id)
    _leave_search(document_id)
    discard_staged(StagedFile.objects.filter(version__document=document_id))
    blank_quotes(Document.objects.filter(pk=document_id))
    tidy_soon()


def blank_quotes(documents: Documents) -> None:
    """An answer that came after the purge keeps its own for as long as it is in use."""
    cited = Q(pk__in=Citation.objects.filter(document__in=documents).values("answer"))
    copies = Source.objects.filter(document_key__in=documents.values("key"))
    others = Q(pk__in=copies.values("answer"))
    for model, purgeable in registry.purgeables.items():
        if purgeable.naming:
            rows = model._default_manager.filter(purgeable.naming(documents))
            others |= Q(pk__in=rows.values(purgeable.answer))
    blank_text(Answer.objects.filter((cited & ~IN_USE) | (others & ~cited)), quoting=documents)


def _citing(answers: QuerySet[Answer], document: Document) -> QuerySet[Answer]:
    return answers.filter(pk__in=Citation.objects.filter(document=document).values("answer"))


def _blank_own(rows: QuerySet[Any], document_id: int) -> None:
    for ids in batches_of(rows, ROWS_AT_ONCE):
        with transaction.atomic():
            _lock(document_id)
            erasure = Erasure()
            erasure.blank(rows.model._default_manager.filter(pk__in=ids))
            erasure.record(OPERATOR)


def _leave_search(document_id: int) -> None:
    for ids in batches_of(SearchEntry.objects.filter(document=document_id), ROWS_AT_ONCE // 10):
        with transaction.atomic():
            readership, entries = _lock(document_id).readership_id, SearchEntry.objects
            passages = entries.filter(pk__in=ids).values_list("terms", flat=True)
            count_terms(readership, passages, sign=-1)
            entries.filter(pk__in=ids).delete()
    # Under any readership: one that the document once had still lists its words.
    TermCount.objects.filter(passages=0).delete()
    compact_search()


def _lock(document_id: int) -> Document:
    return Document.objects.select_for_update(no_key=True).get(pk=document_id)
