"""Passages that were sent with answers, and turn up in the library only later."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any
from uuid import UUID

from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.answers.audiences import wait_for_writers
from reviewer.answers.dossier import Dossier, load_dossiers, read_library
from reviewer.answers.gate import Gate, Occasion
from reviewer.answers.inputs import CitationIn
from reviewer.answers.models import Answer, Citation, Precision, Source
from reviewer.jobs import outbox
from reviewer.library.changes import document_changed
from reviewer.review.dockets import lock_answers
from reviewer.review.events import PASSAGE_MATCHED
from reviewer.review.models import LoosePassage, Slot
from reviewer.review.revisions.following import compare_soon
from reviewer.review.risk import heed_new_evidence
from reviewer.review.state import restate
from spans import bulk
from spans.models import Document, Extraction, Span, Version
from spans.search.probes import MARKS_AT_ONCE, is_telling, marks_of_passage, marks_of_version

SOURCES_AT_ONCE = 200
# A version is saved within this time of being read, so the gate may have just missed it.
JUST_READ = timedelta(minutes=10)


def remember_loose_passages(dossiers: Sequence[Dossier]) -> None:
    """In the transaction that stores new answers."""
    loose = _loose_sources(dossiers)
    if not loose:
        return
    texts = Source.objects.filter(pk__in=loose).values_list("pk", "text")
    quotes = {
        (each.source_id, each.quote)
        for dossier in dossiers
        for each in dossier.citations
        if each.source_id in loose and each.precision == Precision.SPAN and is_telling(each.quote)
    }
    bulk.insert(
        LoosePassage(source_id=pk, mark=mark)
        for pk, text in quotes.union(texts)
        for mark in marks_of_passage(text)
    )
    since = min(dossier.answer.received_at for dossier in dossiers) - JUST_READ
    if Extraction.objects.filter(indexed_at__gt=since).exists():
        outbox.enqueue(match_sources, first=str(min(loose)), last=str(max(loose)))


def match_version(*, version_id: str) -> None:
    """A job, like the two below."""
    wait_for_writers()
    if not LoosePassage.objects.exists():
        return
    spans = (
        Span.objects.filter(version=UUID(version_id))
        .order_by("start")
        .values_list("text", flat=True)
    )
    marks, candidates = iter(marks_of_version(spans)), set[UUID]()
    while some := list(islice(marks, MARKS_AT_ONCE)):
        candidates.update(
            LoosePassage.objects.filter(mark__in=some).values_list("source", flat=True)
        )
    _match(candidates)


def match_for_assistant(*, assistant_id: int) -> None:
    wait_for_writers()
    its_own = LoosePassage.objects.filter(source__answer__assistant=assistant_id)
    _match(its_own.values_list("source", flat=True).distinct())


def match_sources(*, first: str, last: str) -> None:
    between = LoosePassage.objects.filter(source__gte=first, source__lte=last)
    _match(between.values_list("source", flat=True).distinct())


@receiver(document_changed)
def _match_soon(document: Document, citable: Iterable[Version], **kwargs: Any) -> None:
    for version in citable:
        outbox.enqueue(match_version, version_id=str(version.id))


def _match(source_ids: Iterable[UUID]) -> None:
    remaining = iter(sorted(source_ids))
    while some := list(islice(remaining, SOURCES_AT_ONCE)):
        if matches := {each.replaces_id: each for each in _in_the_library(some)}:
            _save(matches)


def _in_the_library(source_ids: list[UUID]) -> Iterator[Citation]:
    """Unsaved citations, each to replace one that is loose."""
    sources = Source.objects.in_bulk(source_ids)
    answers = Answer.objects.filter(sources__in=source_ids).distinct().prefetch_related("assistant")
    gates: dict[int, Gate] = {}
    for dossier in load_dossiers(list(answers)):
        answer = dossier.answer
        if answer.assistant_id not in gates:
            gates[answer.assistant_id] = Gate(answer.assistant, [], [])
        for loose in (c for c in dossier.citations if c.is_loose and c.source_id in sources):
            source = sources[loose.source_id]
            quote = None if loose.precision == Precision.CHUNK else loose.quote
            given = CitationIn(source=source.label, quote=quote, start=loose.start, end=loose.end)
            occasion = Occasion(answer, {source.label: source}, dossier.as_of)
            found = gates[answer.assistant_id].check(given, loose.claim_id, occasion)
            if found.document_id:
                found.replaces_id, found.decision_id = loose.id, loose.decision_id
                # It passed or failed the gate on arrival. From here on, release holds it back.
                found.violation, found.detail = loose.violation, loose.detail
                yield found


@transaction.atomic
def _save(matches: dict[UUID | None, Citation]) -> None:
    docket = lock_answers([each.answer_id for each in matches.values()])
    saved = []
    for entry in (entry for dossier in docket.dossiers for entry in dossier.entries):
        saved += [matches[each.id] for each in entry.citations if each.id in matches]
        entry.citations = [matches.get(each.id, each) for each in entry.citations]
    Citation.objects.bulk_create(saved)
    read_library(docket.dossiers, timezone.now())
    found, still_loose = {c.source_id for c in saved}, _loose_sources(docket.dossiers)
    LoosePassage.objects.filter(source__in=found - still_loose).delete()
    for pk in found & still_loose:  # A decision has copied its citation meanwhile.
        outbox.enqueue(match_sources, first=str(pk), last=str(pk))
    # Whoever has one open may no longer be allowed to see it, and must not keep it from others.
    open_now = Slot.objects.filter(answer__in=[each.answer.id for each in docket.dossiers])
    open_now.update(expires_at=None, holder=None)
    compare_soon(docket.dossiers)
    matched = {PASSAGE_MATCHED: {citation.id: [citation] for citation in saved}}
    restate(OPERATOR, docket, {**matched, **heed_new_evidence(*docket.dossiers)})


def _loose_sources(dossiers: Sequence[Dossier]) -> set[UUID]:
    citations = (citation for dossier in dossiers for citation in dossier.citations)
    return {each.source_id for each in citations if each.source_id and each.is_loose}
