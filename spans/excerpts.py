"""A stretch of a version, laid out as blocks with a highlight, from its spans alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby, pairwise
from operator import or_
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from spans import sentences
from spans.compiled import compiled
from spans.extraction.labels import opens_item
from spans.lines import Line, Range
from spans.models import Span

SURROUNDINGS = 1200
PLACES_AT_ONCE = 400  # SQLite refuses a condition of 1,000 terms.
READ_ON = 250  # Distant text must not push what directly follows a highlight out of view.


class Stretch(NamedTuple):
    """Text that is set in one way throughout."""

    text: str
    marked: bool
    underlined: bool  # The likely sentence of a long passage.
    hinted: bool


class SpanText(NamedTuple):
    """The stretches of one span."""

    line: Line
    stretches: list[Stretch]


@dataclass(frozen=True)
class Block:
    lines: list[Line]
    stretches: Sequence[Stretch | SpanText]
    in_cited_section: bool
    opens_mark: bool
    ends_reading: bool

    @property
    def kind(self) -> str:
        return self.lines[0].kind

    @property
    def depth(self) -> int:
        return min(self.lines[0].level, 4)

    @property
    def needs_bullet(self) -> bool:
        return self.kind == "item" and not opens_item(self.lines[0].text)


@dataclass(frozen=True)
class Excerpt:
    lines: list[Line]
    mark: Range

    @cached_property
    def marked(self) -> list[Line]:
        start, end = self.mark
        return [line for line in self.lines if line.start < end and line.end > start]

    def blocks(self, underline: Range | None = None, hinted: Sequence[Range] = ()) -> list[Block]:
        cited = {line.section for line in self.marked}
        first, last = self._blocks_in_sight() if cited else (None, None)
        blocks = []
        for number, group in groupby(self.lines, key=lambda line: line.block):
            lines = list(group)
            text = "".join(line.text + line.gap for line in lines)
            parts = stretches(text, self.mark, underline, hinted, offset=lines[0].start)
            in_section = not cited or lines[0].section in cited
            blocks.append(Block(lines, parts, in_section, number == first, number == last))
        return blocks

    def _blocks_in_sight(self) -> tuple[int, int]:
        """The mark's first block, and the last one that is read on from it in the same section."""
        final = self.marked[-1]
        onward = [x for x in self.lines if final.start <= x.start < final.end + READ_ON]
        return self.marked[0].block, [x for x in onward if x.section == final.section][-1].block

    def blocks_by_span(self) -> list[Block]:
        """For a page on which each span can be pointed at."""
        return [replace(each, stretches=list(map(self._cut, each.lines))) for each in self.blocks()]

    def _cut(self, line: Line) -> SpanText:
        return SpanText(line, stretches(line.text + line.gap, self.mark, offset=line.start))


def load_excerpts(
    places: Sequence[tuple[UUID, Range]], *, before: int = SURROUNDINGS, after: int = SURROUNDINGS
) -> list[Excerpt]:
    """The spans around each place, in one query whose cost ignores the documents' size."""
    if not places:
        return []
    windows = [(version, start - before, end + after) for version, (start, end) in places]
    if len(places) > PLACES_AT_ONCE:
        some, rest = places[:PLACES_AT_ONCE], places[PLACES_AT_ONCE:]
        return [x for part in (some, rest) for x in load_excerpts(part, before=before, after=after)]
    bounds = (x for pk, low, high in windows for x in (pk, low - sentences.MAX_LENGTH, low, high))
    lines = [Line(*row) for row in _spans_within(*bounds)]
    return [
        Excerpt([x for x in lines if x.version_id == pk and x.end > low and x.start <= high], mark)
        for (pk, low, high), (_, mark) in zip(windows, places, strict=True)
    ]


@compiled
def _spans_within(*bounds: UUID | int) -> QuerySet[Span, tuple[Any, ...]]:
    """Four to a window: its version, the earliest start of a span that reaches it, its two ends."""
    nearby = (
        Q(version=version, start__gte=earliest, start__lte=high, end__gt=low)
        for version, earliest, low, high in zip(*[iter(bounds)] * 4, strict=True)
    )
    return Span.objects.filter(reduce(or_, nearby)).order_by("start").values_list(*Line._fields)


def load_lines(version_id: UUID) -> list[Line]:
    """All of a version."""
    spans = Span.objects.filter(version=version_id).order_by("start")
    return [Line(*row) for row in spans.values_list(*Line._fields)]


def stretches(
    text: str,
    mark: Range,
    underline: Range | None = None,
    hinted: Sequence[Range] = (),
    *,
    offset: int = 0,
) -> list[Stretch]:
    """Cuts `text`, which begins at `offset`, at the edges of each of the ranges."""
    kinds, stop = ([mark], [underline] if underline else [], hinted), offset + len(text)
    inner = {edge for kind in kinds for place in kind for edge in place if offset < edge < stop}
    return [
        Stretch(text[start - offset : end - offset], *(_inside(start, kind) for kind in kinds))
        for start, end in pairwise(sorted({offset, stop, *inner}))
    ]


def _inside(at: int, places: Sequence[Range]) -> bool:
    return any(start <= at < end for start, end in places)
