"""Redlines of passages and of changes, from only the spans that they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from spans.comparison.labels import openings
from spans.comparison.redline import RedBlock, lines_in, redline
from spans.comparison.result import Alignment, Change, Fate, Trace
from spans.comparison.swaps import Swap, describe
from spans.lines import Line, Range
from spans.moves import Move, Sides, find_moves
from spans.windows import (
    LONGEST,
    Source,
    View,
    load_views,
    out_of_sight,
    view_of_cause,
    view_of_change,
    view_of_passage,
)

MOST_DISTANT = 12


@dataclass(frozen=True)
class ChangeRedline:
    index: int  # In the alignment's changes.
    section: str
    page: int | None  # In the new version.
    blocks: list[RedBlock]
    is_cut: bool
    caption: str  # How it bears on a passage, if it is shown beside one.
    move: Move | None

    @property
    def keeps_its_words(self) -> bool:
        return not self.is_cut and all(x.state == "same" for own in self.blocks for x in own.runs)


@dataclass(frozen=True)
class PassageRedline:
    blocks: list[RedBlock]
    is_cut: bool
    swaps: list[Swap]  # In the passage's own words, or if those stand, in what governs them.
    move: Move | None
    distant: list[ChangeRedline]
    more_distant: int  # Causes that there was no room for.

    @cached_property
    def last_marked(self) -> RedBlock:
        """The distant causes follow it, where they are seen without scrolling."""
        marked = [block for block in self.blocks if any(run.marked for run in block.runs)]
        return (marked or self.blocks)[-1]


def of_changes(
    old: Source,
    new: Source,
    alignment: Alignment,
    indices: Iterable[int],
    *,
    longest: int = LONGEST,
) -> list[ChangeRedline]:
    """Each change alone, with a sentence or so on either side. At most four queries."""
    views = [view_of_change(alignment.changes, at, longest=longest) for at in indices]
    olds, news = load_views(old, new, views)
    sides = [_sides(olds, news, alignment.changes[at]) for view in views for at in view.changes]
    moves = find_moves(old, new, sides)
    return [_of_change(olds, news, *each) for each in zip(views, moves, strict=True)]


def around(
    old: Source, new: Source, alignment: Alignment, passages: Sequence[Trace]
) -> list[PassageRedline]:
    """Each passage in its surroundings, and its distant causes. At most six queries."""
    changes = alignment.changes
    near = [view_of_passage(changes, passage) for passage in passages]
    olds, news = load_views(old, new, near, [passage.old for passage in passages])
    wordings = [(lines_in(olds, x.old), lines_in(news, x.new)) for x in passages]
    causes = [out_of_sight(changes, news, *each) for each in zip(passages, near, strict=True)]
    far = [
        [view_of_cause(changes, at, *wording) for at in own[:MOST_DISTANT]]
        for own, wording in zip(causes, wordings, strict=True)
    ]
    far_lines = load_views(old, new, [view for own in far for view in own])
    moved = [_is_own_cause(changes, passage) for passage in passages]
    moves = find_moves(
        old, new, [x if y else ((), ()) for x, y in zip(wordings, moved, strict=True)]
    )

    def swaps(at: int) -> list[Swap]:
        passage, distant = passages[at], causes[at]
        if move := moves[at]:
            return [Swap(move.was_under, move.is_under, dropped="")]
        if passage.fate != Fate.CONTEXT_CHANGED:
            return _swaps(olds, news, passage, near[at])
        return [
            *_swaps_in(olds, news, [changes[x] for x in passage.causes if x not in distant]),
            *_swaps_in(*far_lines, [changes[x] for x in distant[:MOST_DISTANT]]),
        ]

    return [
        PassageRedline(
            blocks=redline(
                olds, lines_in(news, view.window), list(view.changes.values()), passage=passage
            ),
            is_cut=view.is_cut,
            swaps=swaps(at),
            move=moves[at],
            distant=[_of_change(*far_lines, each) for each in far[at]],
            more_distant=len(causes[at]) - len(far[at]),
        )
        for at, (passage, view) in enumerate(zip(passages, near, strict=True))
    ]


def _is_own_cause(changes: Sequence[Change], passage: Trace) -> bool:
    start, end = passage.old
    olds = (changes[at].old for at in passage.causes)
    return passage.fate == Fate.CONTEXT_CHANGED and any(a < end and start < b for a, b in olds)


def _of_change(
    olds: Sequence[Line], news: Sequence[Line], view: View, move: Move | None = None
) -> ChangeRedline:
    [(at, change)] = view.changes.items()
    shown = _own_section(lines_in(news, view.window), change.new)
    gone, added = _sides(olds, shown, change)
    # What was taken from the end of a section does not belong to one that was put in after it.
    opens_section = gone and added and added[0].kind == "heading" != gone[0].kind
    section = (gone if opens_section else added or gone)[0].section
    page = next((line.page for line in added or lines_in(news, view.window)), None)
    moved = Trace(Fate.CONTEXT_CHANGED, *change) if move else None
    blocks = redline(olds, shown, [change], passage=moved)
    return ChangeRedline(at, section, page, blocks, view.is_cut, view.caption, move)


def _own_section(lines: Sequence[Line], place: Range) -> Sequence[Line]:
    """Text beyond a heading is no context."""
    headings = [line for line in lines if line.kind == "heading"]
    start = max((x.start for x in headings if x.start <= place[0]), default=0)
    stop = min((x.start for x in headings if x.start >= place[1]), default=None)
    return [x for x in lines if start <= x.start and (stop is None or x.start < stop)]


def _sides(olds: Sequence[Line], news: Sequence[Line], change: Change) -> Sides:
    return lines_in(olds, change.old), lines_in(news, change.new)


def _swaps(olds: Sequence[Line], news: Sequence[Line], passage: Trace, view: View) -> list[Swap]:
    if passage.fate != Fate.EDITED or passage.new[1] > view.window[1]:
        return []  # Words that moved out of view would be reported as dropped.
    return describe(
        _words(lines_in(olds, passage.old), olds), _words(lines_in(news, passage.new), news)
    )


def _swaps_in(olds: Sequence[Line], news: Sequence[Line], causes: Iterable[Change]) -> list[Swap]:
    """A cause that is too long to be shown whole is not summed up from a part."""
    whole = [x for x in causes if all(end - start < LONGEST for start, end in x)]
    return [
        swap
        for gone, added in (_sides(olds, news, change) for change in whole)
        for swap in describe(_words(_body(gone), olds), _words(_body(added), news))
    ]


def _body(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.kind != "heading" or len(lines) == 1]


def _words(lines: Sequence[Line], among: Sequence[Line]) -> str:
    """Without the numbers that count clauses, which the lines around tell from amounts."""
    labels = {line.start: own.certain for line, own in zip(among, openings(among), strict=True)}
    return "".join(line.text[labels[line.start] :] + line.gap for line in lines)
