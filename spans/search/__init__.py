"""Search over spans. The database supplies candidates, and one scorer orders them on both."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q, QuerySet

from spans.lines import Line
from spans.models import Document, Span
from spans.search.candidates import Candidate, find_candidates, term_counts
from spans.search.entries import LEADING_ROLES
from spans.search.scoring import Scorer
from spans.terms import terms

MOST_QUERY_TERMS = 32
SPARE_PASSAGES = 10  # Read beyond the limit, since a good sentence can lift its passage.
SENTENCE_WEIGHT = 0.15
# So that the first results come from different passages, unless one is far ahead.
LATER_SENTENCE_SHARE = 0.6


def search(query: str, *, documents: QuerySet[Document], limit: int) -> list[Span]:
    """The best spans of the versions in force. Any text is a valid query."""
    wanted = terms(query)
    total, counts = term_counts(list(dict.fromkeys(wanted))[:MOST_QUERY_TERMS], documents)
    if not counts:
        return []
    scorer = Scorer(wanted, counts, total)
    passages = scorer.best(find_candidates(counts, total, documents), limit + SPARE_PASSAGES)
    scores = dict(_span_scores(scorer, passages))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:limit]
    spans = Span.objects.select_related("version__document").in_bulk(best)
    return [spans[pk] for pk in best]


def _span_scores(scorer: Scorer, passages: dict[Candidate, float]) -> Iterator[tuple[UUID, float]]:
    if not passages:
        return
    within = (Q(version=p.version_id, start__range=(p.start, p.end - 1)) for p in passages)
    spans = Span.objects.filter(reduce(or_, within)).order_by("start")
    lines = [Line(*row) for row in spans.values_list(*Line._fields)]
    for passage, score in passages.items():
        own = [
            x
            for x in lines
            if passage.start <= x.start < passage.end and x.version_id == passage.version_id
        ]
        citable = [line for line in own if line.kind != "heading"] or own
        matches = {line.id: scorer.sentence(line.text, _lead_in(line, own)) for line in citable}
        first, *later = sorted(matches, key=matches.__getitem__, reverse=True)
        score += SENTENCE_WEIGHT * matches[first]
        yield first, score
        for pk in later:
            if matches[pk]:
                yield pk, score * LATER_SENTENCE_SHARE * matches[pk] / matches[first]


def _lead_in(line: Line, neighbours: list[Line]) -> str:
    leads = [(start, end) for role, start, end in line.governing if role in LEADING_ROLES]
    return " ".join(x.text for x in neighbours if any(a <= x.start < b for a, b in leads))
