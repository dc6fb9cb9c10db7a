"""Narrowing down which versions could hold a passage word for word."""

from uuid import UUID

from django.db.models import QuerySet

from spans.fulltext import entries_with
from spans.models import Document
from spans.sentences import sentence_ranges
from spans.terms import terms

PROBES, PROBE_TERMS = 3, 6
FEWEST_TELLING_TERMS = 3  # Fewer would be found somewhere by chance.


def versions_that_may_hold(passage: str, *, documents: QuerySet[Document]) -> dict[UUID, int]:
    """Versions, in force or not, with the closing words of the passage's longest sentences.

    Maps each to its document.
    """
    sentences = [
        terms(line[start:end])
        for line in passage.splitlines()
        for start, end in sentence_ranges(line)
    ]
    probes = [words[-PROBE_TERMS:] for words in sorted(sentences, key=len)[-PROBES:] if words]
    if sum(map(len, probes)) < FEWEST_TELLING_TERMS:
        return {}
    entries = entries_with(probes, documents=documents)
    return dict(entries.values_list("version", "document").distinct())
