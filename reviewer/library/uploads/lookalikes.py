"""Which library versions a file resembles. The work does not grow with the library."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import nlargest
from uuid import UUID

from django.db.models import QuerySet
from django.db.models.functions import Left

from spans import likeness
from spans.fulltext import entries_with
from spans.models import Content, Document, Version

MOST_HITS = 100  # For each probe. One with more has found boilerplate.
MOST_BY_WORDING, MOST_BY_NAME = 6, 3


def like_versions(
    words: Sequence[str], *, title: str, keys: Collection[str], documents: QuerySet[Document]
) -> dict[str, float]:
    """The wording shared with each of a few likely versions of these documents."""
    named = [*documents.filter(key__in=keys)]
    if title:
        named += documents.filter(title__iexact=title).order_by("-pk")[:MOST_BY_NAME]
    read = Version.objects.filter(content__isnull=False, voiding=None).order_by("-number")
    newest = [pk for each in named for pk in read.filter(document=each).values_list("pk")[:1]]
    candidates = {*_by_wording(words, documents), *(pk for (pk,) in newest)}
    texts = Content.objects.filter(version__in=candidates).values_list(
        "version", Left("text", likeness.MOST_COMPARED)
    )
    own = likeness.sketch(words)
    return {
        str(pk): likeness.shared(own, likeness.sketch(likeness.wording(text))) for pk, text in texts
    }


def _by_wording(words: Sequence[str], documents: QuerySet[Document]) -> list[UUID]:
    """The best version of each of the documents that hold most of the probes."""
    scores: dict[tuple[int, UUID], float] = defaultdict(float)
    for probe in likeness.probes(words):
        entries = entries_with([probe], documents=documents).filter(version__voiding=None)
        hits = set(entries.values_list("document", "version")[:MOST_HITS])
        rarity = 1 / (len({document for document, _ in hits}) or 1)
        for hit in hits:
            scores[hit] += rarity
    best = dict(sorted(scores, key=scores.__getitem__))
    return [pk for _, pk in nlargest(MOST_BY_WORDING, best.items(), key=scores.__getitem__)]
