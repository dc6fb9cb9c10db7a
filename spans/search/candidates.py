"""Which passages are worth scoring. A large library is never read for its common words."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from math import prod
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet, Sum
from django.utils import timezone

from spans.fulltext import entries_with
from spans.models import Document, TermCount

MOST_CANDIDATES = 2000
ENOUGH_CANDIDATES = 100
RAREST_COMBINED = 7


class Candidate(NamedTuple):
    id: int
    version_id: UUID
    start: int
    end: int
    terms: str


def term_counts(wanted: list[str], documents: QuerySet[Document]) -> tuple[int, dict[str, int]]:
    """How many passages there are, and how many hold each term that any holds."""
    readable = TermCount.objects.filter(readership__in=documents.values("readership"))
    rows = readable.filter(term__in=[TermCount.ANY, *wanted], passages__gt=0).order_by("term")
    counts = dict(rows.values_list("term").annotate(Sum("passages")))
    return counts.pop(TermCount.ANY, 0), counts


def find_candidates(
    counts: Mapping[str, int], total: int, documents: QuerySet[Document]
) -> set[Candidate]:
    now = timezone.now()
    found: set[Candidate] = set()
    for term_sets in _ever_looser(counts, total):
        entries = entries_with(term_sets, documents=documents).filter(since__lte=now, until__gt=now)
        found.update(
            map(Candidate._make, entries.values_list(*Candidate._fields)[:MOST_CANDIDATES])
        )
        if len(found) >= ENOUGH_CANDIDATES:
            break
    return found


def _ever_looser(counts: Mapping[str, int], total: int) -> Iterator[list[tuple[str, ...]]]:
    rarest = sorted(counts, key=counts.__getitem__)
    if min(sum(counts.values()), total) > MOST_CANDIDATES:
        yield _telling_sets(rarest, counts, total, most_expected=MOST_CANDIDATES / 40)
        yield _telling_sets(rarest, counts, total, most_expected=MOST_CANDIDATES / 4)
    yield [(term,) for term in rarest]


def _telling_sets(
    rarest: list[str], counts: Mapping[str, int], total: int, *, most_expected: float
) -> list[tuple[str, ...]]:
    """The smallest sets of terms that few passages should hold together, were words independent."""
    sets: list[tuple[str, ...]] = [(term,) for term in rarest if counts[term] <= most_expected]
    common = rarest[len(sets) :][:RAREST_COMBINED]
    for size in range(2, len(common) + 1):
        for together in combinations(common, size):
            expected = total * prod(counts[term] / total for term in together)
            if expected <= most_expected and not any(set(s) <= set(together) for s in sets):
                sets.append(together)
    return sets or [tuple(common)]
