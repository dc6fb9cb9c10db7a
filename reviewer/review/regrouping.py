"""Changing who may read a document, and with it who may see each answer that cites it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from uuid import UUID

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.audiences import freeze_readerships, needed_readerships
from reviewer.answers.models import AnswerState, Audience, Citation
from reviewer.ledger.snapshots import record_settings
from reviewer.library.access import access_document
from reviewer.library.actions import readership_of
from reviewer.review.models import Slot
from spans.models import Document
from spans.search.entries import follow_readership

BATCH = 500


@transaction.atomic
def regroup_document(*, actor: Actor, key: str, groups: Iterable[str]) -> Document:
    """In one transaction, so there is no moment at which an answer shows what its source hides."""
    require(actor, Permission.MANAGE_SOURCES)
    freeze_readerships(to_change_them=True)
    document = access_document(actor, key, lock=True)
    before, document.readership = document.readership_id, readership_of(groups)
    if document.readership_id == before:
        return document
    document.save(update_fields=["readership"])
    follow_readership(document, before=before)
    for needs, answers in _citing_answers_by_needs(document).items():
        audience = Audience.objects.of(needs)
        for batch in (answers[at : at + BATCH] for at in range(0, len(answers), BATCH)):
            AnswerState.objects.filter(answer__in=batch).update(audience=audience)
            Slot.objects.filter(answer__in=batch).update(audience=audience)
    record_settings(actor, document)
    return document


def _citing_answers_by_needs(document: Document) -> dict[frozenset[str], list[UUID]]:
    citing = Citation.objects.filter(document=document).values("answer")
    citations = Citation.objects.filter(answer__in=citing, document__isnull=False)
    rows = citations.values_list("answer", "answer__reviewers", "document__readership").distinct()
    answers = defaultdict(list)
    for (answer, reviewers), own in groupby(rows.order_by("answer_id"), key=lambda row: row[:2]):
        answers[needed_readerships(reviewers, (row[2] for row in own))].append(answer)
    return answers
