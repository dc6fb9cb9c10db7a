"""Search over spans. The database supplies candidates, already filtered by access."""

from collections import Counter
from math import log
from uuid import UUID

from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.utils import timezone

from spans.fulltext import has_all_of_any
from spans.models import Document, SearchEntry, Span, Version
from spans.sentences import sentence_ranges
from spans.terms import terms

MOST_QUERY_TERMS = 24
CANDIDATES = 200
PROBES, PROBE_TERMS = 3, 6
FEWEST_TELLING_TERMS = 3  # Fewer would be found somewhere by chance.


def search_entry(span: Span) -> SearchEntry:
    heading = "" if span.kind == "heading" else span.section.rpartition(" › ")[2]
    words = " ".join(terms(f"{heading} {span.text}"))
    return SearchEntry(span_id=span.id, version_id=span.version_id, terms=words and f" {words} ")


def search(query: str, *, documents: QuerySet[Document], limit: int) -> list[Span]:
    """The best spans of the versions in force. Any text is a valid query."""
    wanted = list(dict.fromkeys(terms(query)))[:MOST_QUERY_TERMS]
    if not wanted:
        return []
    entries = SearchEntry.objects.filter(
        has_all_of_any([term] for term in wanted),
        version__in=Version.objects.filter(document__in=documents).in_force(timezone.now()),
    )
    weights = _rarity(entries, wanted)
    overlap = sum(
        (Case(When(_has(term), then=weight), default=0.0) for term, weight in weights.items()),
        start=Value(0.0),
    )
    candidates = entries.order_by(overlap.desc(), "pk").values_list("span", "terms")
    scores = {span: _bm25(words.split(), weights) for span, words in candidates[:CANDIDATES]}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    spans = Span.objects.select_related("version__document").in_bulk(best)
    return [spans[pk] for pk in best]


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
    entries = SearchEntry.objects.filter(has_all_of_any(probes), version__document__in=documents)
    return dict(entries.values_list("version", "version__document").distinct())


def _has(term: str) -> Q:
    return Q(terms__contains=f" {term} ")


def _rarity(entries: QuerySet[SearchEntry], wanted: list[str]) -> dict[str, float]:
    """Counted among readable matches only, so that a ranking says nothing of other documents."""
    total, *counts = entries.aggregate(
        total=Count("pk"),
        **{f"term{index}": Count("pk", filter=_has(term)) for index, term in enumerate(wanted)},
    ).values()
    return {term: log(1 + total / (n + 0.5)) for term, n in zip(wanted, counts, strict=True)}


def _bm25(words: list[str], weights: dict[str, float]) -> float:
    counts = Counter(words)
    damping = 0.6 + 0.6 * len(words) / 16  # BM25's k1 = 1.2 and b = 0.5, for 16-term sentences.
    return sum(weight * counts[term] / (counts[term] + damping) for term, weight in weights.items())
