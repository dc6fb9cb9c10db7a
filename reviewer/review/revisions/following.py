"""Working through a change to a document: compare, then requeue. Release never waits for this."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from reviewer.answers.audiences import wait_for_writers
from reviewer.answers.dossier import Dossier
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.models import Answer, Citation
from reviewer.answers.release import CLEARED
from reviewer.answers.status import Status
from reviewer.jobs import outbox
from reviewer.library.changes import document_changed, version_added
from reviewer.library.comparing import store_comparisons
from reviewer.review.state import restate_all
from spans.freshness import follow, load_alignments, pairs_for
from spans.models import EVERYONE, Document, Version
from spans.timeline import load_timelines

# A pause this short, while a version is read, is not worth telling anyone about.
BRIEF_PAUSE = timedelta(minutes=1)
_OUT_OF_USE = (Status.RETIRED, Status.BLOCKED)


def follow_document(*, document_id: int) -> None:
    """A job."""
    wait_for_writers()
    timeline, now = load_timelines([document_id])[document_id], timezone.now()
    if upcoming := timeline.upcoming(now):
        outbox.enqueue_at(
            timeline.tenures[upcoming[0].id][0], follow_document, document_id=document_id
        )

    citations = Citation.objects.filter(document=document_id, version__isnull=False)
    cited = citations.values_list("version", flat=True).distinct()
    store_comparisons(pairs_for(timeline, cited, now))
    wait_for_writers()  # Again: one that found no comparison has held its answer back.
    restate_all(_affected(document_id, citations))
    # Last, as only the page that shows a revision waits for these.
    read = [version.id for version in timeline.valid if version.is_ready]
    store_comparisons(set(pairwise(read)))


def follow_if_unread(*, version_id: str) -> None:
    """A job: reading a long scan can hold answers back for an hour."""
    version = Version.objects.get(pk=version_id)
    if version.status == "processing":
        follow_document(document_id=version.document_id)


def answers_in_use() -> QuerySet[Answer]:
    return Answer.objects.exclude(state__status__in=_OUT_OF_USE)


def compare_soon(dossiers: Sequence[Dossier]) -> None:
    """For answers that cite an old version which nothing cited before."""
    for document_id in sorted({pk for dossier in dossiers for pk in dossier.uncompared}):
        outbox.enqueue_at(timezone.now(), follow_document, document_id=document_id)


def _affected(document_id: int, citations: QuerySet[Citation]) -> set[UUID]:
    """The answers whose state may be behind. Most outlive a revision, and need not be loaded."""
    answers = answers_in_use().filter(pk__in=citations.values("answer"))
    was_held = ~Q(state__outdated={}) | Q(state__status__in=CLEARED, state__is_released=False)
    affected = set(answers.filter(was_held).values_list("pk", flat=True))

    passages = citations.exclude(answer__state__status__in=_OUT_OF_USE).filter(start__isnull=False)
    rows = list(passages.values_list("answer", "version", "start", "end"))
    # After the rows, so that it has every version that they cite.
    timeline, now = load_timelines([document_id])[document_id], timezone.now()
    alignments = load_alignments(pairs_for(timeline, {row[1] for row in rows}, now))
    for answer_id, version_id, start, end in rows:
        assert start is not None and end is not None
        followed = follow(timeline, timeline.by_id[version_id], (start, end), now, alignments)
        if not followed.freshness.is_good:
            affected.add(answer_id)

    if timeline.document.readership_id != EVERYONE:
        may_read = Entitlements().requester_may_read
        released = answers.filter(state__is_released=True).only("assistant", "requester_groups")
        affected.update(each.id for each in released if not may_read(each, timeline.document))
    return affected


@receiver(document_changed)
def _follow_soon(document: Document, **kwargs: Any) -> None:
    outbox.enqueue(follow_document, document_id=document.pk)


@receiver(version_added)
def _follow_if_slow(version: Version, **kwargs: Any) -> None:
    if Citation.objects.filter(document=version.document_id).exists():
        later = timezone.now() + BRIEF_PAUSE
        outbox.enqueue_at(later, follow_if_unread, version_id=str(version.id))
