"""Narrowing down which versions could hold a passage word for word."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from spans.chunks import inner_words
from spans.fulltext import entries_with
from spans.models import Document, Span
from spans.sentences import sentence_ranges
from spans.terms import terms

PROBES, PROBE_TERMS = 5, 6
FEWEST_TELLING_TERMS = 3  # Fewer are found anywhere by chance, so they must be a whole span.


def versions_that_may_hold(passage: str, *, documents: QuerySet[Document]) -> dict[UUID, int]:
    """Versions, in force or not, with the closing words of the passage's longest sentences.

    Maps each to its document.
    """
    sentences = [
        terms(line[start:end])
        for line in inner_words(passage).splitlines()
        for start, end in sentence_ranges(line)
    ]
    probes = [words[-PROBE_TERMS:] for words in sorted(sentences, key=len)[-PROBES:] if words]
    if not probes:
        return {}
    entries = entries_with(probes, documents=documents)
    if len(terms(passage)) < FEWEST_TELLING_TERMS:
        whole_spans = Span.objects.filter(version=OuterRef("version"), text=passage.strip())
        entries = entries.filter(Exists(whole_spans))
    return dict(entries.values_list("version", "document").distinct())
