"""Changing who may read a document, and with it who may see each answer that cites it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.audiences import freeze_readerships, needed_readerships
from reviewer.answers.models import AnswerState, Audience, Citation
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import access_document
from reviewer.library.actions import readership_of
from reviewer.library.changes import tell_of_change
from reviewer.refusals import Conflict
from reviewer.review.models import Slot
from spans.models import Document, Readership
from spans.search.entries import follow_readership

BATCH = 500


class LockingOut(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "You are in none of these groups, so you could no longer read this document or "
            "change it back. To go ahead, send give_up_access as true."
        )


@transaction.atomic
def regroup_document(
    *, actor: Actor, key: str, groups: Iterable[str], give_up_access: bool = False
) -> Document:
    """In one transaction, so there is no moment at which an answer shows what its source hides."""
    require(actor, Permission.MANAGE_SOURCES)
    freeze_readerships(to_change_them=True)
    document = access_document(actor, key, lock=True)
    before, document.readership = document.readership_id, readership_of(groups)
    if document.readership_id == before:
        return document
    still_open = Readership.objects.open_to(actor.group_names).filter(pk=document.readership_id)
    if not (give_up_access or still_open.exists()):
        raise LockingOut
    document.save(update_fields=["readership"])
    follow_readership(document, before=before)
    for needs, answers in _citing_answers_by_needs(document).items():
        audience = Audience.objects.of(needs)
        for batch in (answers[at : at + BATCH] for at in range(0, len(answers), BATCH)):
            AnswerState.objects.filter(answer__in=batch).update(audience=audience)
            Slot.objects.filter(answer__in=batch).update(audience=audience)
    _end_leases_of_outsiders(document)
    tell_of_change(document, citable=document.versions.filter(extraction__error=""))
    record_settings(actor, document)
    return document


def _end_leases_of_outsiders(document: Document) -> None:
    """An open tab would otherwise keep renewing a claim that its reviewer may no longer see."""
    citing = Citation.objects.filter(document=document).values("answer")
    readers = Person.objects.filter(groups__in=document.group_names)
    held = Slot.objects.filter(answer__in=citing, holder__isnull=False).exclude(holder__in=readers)
    held.update(lease=None, holder=None, leased_at=None, expires_at=None)


def _citing_answers_by_needs(document: Document) -> dict[frozenset[str], list[UUID]]:
    citing = Citation.objects.filter(document=document).values("answer")
    citations = Citation.objects.filter(answer__in=citing, document__isnull=False)
    rows = citations.values_list("answer", "answer__reviewers", "document__readership").distinct()
    answers = defaultdict(list)
    for (answer, reviewers), own in groupby(rows.order_by("answer_id"), key=lambda row: row[:2]):
        answers[needed_readerships(reviewers, (row[2] for row in own))].append(answer)
    return answers
