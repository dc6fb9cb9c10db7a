"""Changing who may read a document, and with it who may see each answer that cites it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.models import Person
from reviewer.answers.audiences import freeze_readerships, needed_readerships
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, AnswerState, Audience, Citation
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import access_document
from reviewer.library.actions import readership_of
from reviewer.library.changes import tell_of_change
from reviewer.refusals import Conflict
from reviewer.review.dockets import in_batches, lock_answers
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
        _move(answers, needs)
    _end_leases_of_outsiders(document, _regroup_corrections(document))
    tell_of_change(document, citable=document.versions.filter(extraction__error=""))
    record_settings(actor, document)
    return document


def pass_on_to_corrections(dossiers: Sequence[Dossier]) -> list[UUID]:
    """Keeps their corrected answers' audiences no wider than theirs. Returns those answers."""
    in_hand, corrections = {dossier.answer.id: dossier for dossier in dossiers}, []
    for dossier in dossiers:
        earlier = dossier
        while pk := earlier.answer.state.replaced_by_id:
            correction = in_hand.get(pk) or lock_answers([pk]).dossier
            correction.inherited |= earlier.document_ids
            correction.timelines = earlier.timelines | correction.timelines
            _move([pk], correction.readerships)
            corrections.append(pk)
            earlier = correction
    return corrections


def _regroup_corrections(document: Document) -> list[UUID]:
    """Their own citations do not tell the audience of corrected answers, so they are loaded."""
    citations = Citation.objects.filter(document=document)
    citing = Answer.objects.filter(pk__in=citations.values("answer"))
    corrections = []
    for ids in in_batches(citing.exclude(corrects=None, state__replaced_by_id=None)):
        dossiers = lock_answers(ids).dossiers
        for dossier in (each for each in dossiers if each.inherited):
            _move([dossier.answer.id], dossier.readerships)
        corrections += pass_on_to_corrections(dossiers)
    return corrections


def _move(answers: list[UUID], needs: frozenset[str]) -> None:
    audience = Audience.objects.of(needs)
    for batch in (answers[at : at + BATCH] for at in range(0, len(answers), BATCH)):
        AnswerState.objects.filter(answer__in=batch).update(audience=audience)
        Slot.objects.filter(answer__in=batch).update(audience=audience)


def _end_leases_of_outsiders(document: Document, corrections: list[UUID]) -> None:
    """An open tab would otherwise keep renewing a claim that its reviewer may no longer see."""
    citing = Citation.objects.filter(document=document).values("answer")
    readers = Person.objects.filter(groups__in=document.group_names)
    affected = Q(answer__in=citing) | Q(answer__in=corrections)
    held = Slot.objects.filter(affected, holder__isnull=False).exclude(holder__in=readers)
    held.update(lease=None, holder=None, leased_at=None, expires_at=None)


def _citing_answers_by_needs(document: Document) -> dict[frozenset[str], list[UUID]]:
    citing = Citation.objects.filter(document=document).values("answer")
    citations = Citation.objects.filter(answer__in=citing, document__isnull=False)
    rows = citations.values_list("answer", "answer__reviewers", "document__readership").distinct()
    answers = defaultdict(list)
    for (answer, reviewers), own in groupby(rows.order_by("answer_id"), key=lambda row: row[:2]):
        answers[needed_readerships(reviewers, (row[2] for row in own))].append(answer)
    return answers
