"""Narrowing down which versions could hold a passage word for word."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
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
    if not (probes := _probes(passage)):
        return {}
    entries = entries_with(probes, documents=documents)
    if len(terms(passage)) < FEWEST_TELLING_TERMS:
        whole_spans = Span.objects.filter(version=OuterRef("version"), text=passage.strip())
        entries = entries.filter(Exists(whole_spans))
    return dict(entries.values_list("version", "document").distinct())


def marks_of_passage(passage: str) -> set[int]:
    """For the search the other way round: any version that holds it has one of these."""
    probes = _probes(passage)
    if all(len(words) < FEWEST_TELLING_TERMS for words in probes):
        probes.append(terms(passage))
    return {
        _mark(words if len(words) == PROBE_TERMS else words[-FEWEST_TELLING_TERMS:])
        for words in probes
    }


def marks_of_version(spans: Iterable[str]) -> set[int]:
    by_span = list(map(terms, spans))
    words = [word for its_own in by_span for word in its_own]
    short = {_mark(each) for each in by_span if len(each) < FEWEST_TELLING_TERMS}
    lengths = (FEWEST_TELLING_TERMS, PROBE_TERMS)
    return short.union(_mark(words[at : at + n]) for n in lengths for at in range(len(words)))


def _probes(passage: str) -> list[list[str]]:
    sentences = [
        terms(line[start:end])
        for line in inner_words(passage).splitlines()
        for start, end in sentence_ranges(line)
    ]
    return [words[-PROBE_TERMS:] for words in sorted(sentences, key=len)[-PROBES:] if words]


def _mark(words: Sequence[str]) -> int:
    return int.from_bytes(blake2b(" ".join(words).encode(), digest_size=8).digest(), signed=True)
