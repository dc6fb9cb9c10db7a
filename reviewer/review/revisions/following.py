"""Working through a change to a document: compare, then requeue. Release never waits for this."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from reviewer.answers.audiences import wait_for_writers
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Answer, Citation
from reviewer.answers.status import Status
from reviewer.jobs import outbox
from reviewer.library.changes import document_changed, version_added
from reviewer.library.comparing import store_comparisons
from reviewer.review.state import restate_all
from spans.freshness import pairs_for
from spans.models import Document, Version
from spans.timeline import load_timelines

# A pause this short, while a version is read, is not worth telling anyone about.
BRIEF_PAUSE = timedelta(minutes=1)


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
    restate_all(answers_in_use().filter(pk__in=citations.values("answer")))
    # Last, as only the page that shows a revision waits for these.
    read = [version.id for version in timeline.valid if version.is_ready]
    store_comparisons(set(pairwise(read)))


def follow_if_unread(*, version_id: str) -> None:
    """A job: reading a long scan can hold answers back for an hour."""
    version = Version.objects.get(pk=version_id)
    if version.status == "processing":
        follow_document(document_id=version.document_id)


def answers_in_use() -> QuerySet[Answer]:
    return Answer.objects.exclude(state__status__in=[Status.RETIRED, Status.BLOCKED])


def compare_soon(dossiers: Sequence[Dossier]) -> None:
    """For answers that cite an old version which nothing cited before."""
    for document_id in sorted({pk for dossier in dossiers for pk in dossier.uncompared}):
        outbox.enqueue_at(timezone.now(), follow_document, document_id=document_id)


@receiver(document_changed)
def _follow_soon(document: Document, **kwargs: Any) -> None:
    outbox.enqueue(follow_document, document_id=document.pk)


@receiver(version_added)
def _follow_if_slow(version: Version, **kwargs: Any) -> None:
    if Citation.objects.filter(document=version.document_id).exists():
        later = timezone.now() + BRIEF_PAUSE
        outbox.enqueue_at(later, follow_if_unread, version_id=str(version.id))
