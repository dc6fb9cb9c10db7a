"""A version's headings, unfolded only around the part that is being read."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models.functions import Left

from spans.models import Span

NEARBY, FARTHER = 40, 60  # Of a very long list: all this near, and a sample of the rest.
LONGEST_HEADING = 140


class Heading(NamedTuple):
    start: int
    page: int | None
    text: str
    ancestors: tuple[int, ...]  # Where each begins, outermost first.

    @property
    def depth(self) -> int:
        return min(len(self.ancestors), 4)


class Entry(NamedTuple):
    heading: Heading
    is_current: bool
    follows_gap: bool


def outline_around(version_id: UUID, start: int, end: int, *, current: int) -> list[Entry]:
    headings = _headings(version_id)
    near = headings[max(_index_at(headings, start), 0) : _index_at(headings, end) + 1]
    unfolded = {place for each in near for place in (*each.ancestors, each.start)}
    shown = [h for h in headings if not h.ancestors or h.ancestors[-1] in unfolded]
    here, step = _index_at(shown, current), len(shown) // FARTHER + 1
    first, last = _index_at(shown, start) - NEARBY, _index_at(shown, end) + NEARBY
    always = {0, len(shown) - 1}
    kept = {
        index
        for index, each in enumerate(shown)
        if first <= index <= last or index % step == 0 or index in always or each.start in unfolded
    }
    return [Entry(shown[i], i == here, i > 0 and i - 1 not in kept) for i in sorted(kept)]


def _index_at(headings: list[Heading], offset: int) -> int:
    return bisect_right(headings, offset, key=lambda heading: heading.start) - 1


@lru_cache(maxsize=32)
def _headings(version_id: UUID) -> list[Heading]:
    """Kept, since finding them passes over every span, and a ready version never changes."""
    spans = Span.objects.filter(version=version_id, kind="heading").order_by("start")
    headings = []
    above: dict[int, int] = {}
    rows = spans.values_list("start", "level", "page", Left("text", LONGEST_HEADING))
    for start, level, page, text in rows:
        above = {rank: place for rank, place in above.items() if rank < level}
        headings.append(Heading(start, page, text, tuple(above.values())))
        above[level] = start
    return headings
