"""Redlines of passages and of changes, from only the spans that they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from spans.comparison.redline import RedBlock, changes_in, lines_in, redline
from spans.comparison.result import Alignment, Change, Fate, Trace
from spans.comparison.swaps import Swap, describe
from spans.excerpts import SURROUNDINGS, load_excerpts
from spans.governing import Role
from spans.lines import Line, Range

Source = UUID | Sequence[Line]  # A stored version, or all the lines of one that is not stored.

LONGEST = 3000  # Characters of each side of one change.
BESIDE = 40  # The sentences that reach this near to a change are its context.
MOST_DISTANT = 12
_WINDOWS_AT_ONCE = 800  # SQLite refuses a condition of 1,000 terms.

_CAPTIONS: dict[str, str] = {
    Role.lead_in: "Changed: what introduces this list",
    Role.header_row: "Changed: the head of this table",
    Role.exception: "Changed: an exception",
    Role.footnote: "Changed: a footnote",
    Role.reference: "Changed: a clause referred to above",
    Role.referrer: "Changed: a clause that refers to this one",
    Role.definition: "Changed: a definition",
    Role.heading: "Changed: a heading above this",
}


@dataclass(frozen=True)
class ChangeRedline:
    index: int  # In the alignment's changes.
    section: str
    page: int | None  # In the new version.
    blocks: list[RedBlock]
    is_cut: bool
    caption: str = ""


@dataclass(frozen=True)
class PassageRedline:
    blocks: list[RedBlock]
    is_cut: bool
    swaps: list[Swap]  # In the passage's own words.
    distant: list[ChangeRedline]
    more_distant: int  # Causes that there was no room for.

    @cached_property
    def last_marked(self) -> RedBlock:
        """The distant causes follow it, where they are seen without scrolling."""
        marked = [block for block in self.blocks if any(run.marked for run in block.runs)]
        return (marked or self.blocks)[-1]


class _View(NamedTuple):
    """A range of the new version and its changes, whose old sides are no longer than is shown."""

    window: Range
    changes: dict[int, Change]
    is_cut: bool


def of_changes(
    old: Source, new: Source, alignment: Alignment, indices: Iterable[int]
) -> list[ChangeRedline]:
    """Each change alone, with a sentence or so on either side. One query for each version."""
    views = [_view_of_change(alignment.changes, at) for at in indices]
    olds, news = _load(old, new, views)
    return [_of_change(olds, news, view) for view in views]


def around(
    old: Source, new: Source, alignment: Alignment, passages: Sequence[Trace]
) -> list[PassageRedline]:
    """Each passage in its surroundings, and its distant causes. One query for each version."""
    near = [_view_of_passage(alignment.changes, passage) for passage in passages]
    causes = [
        [at for at in passage.causes if at not in view.changes]
        for passage, view in zip(passages, near, strict=True)
    ]
    far = {
        at: _view_of_change(alignment.changes, at) for own in causes for at in own[:MOST_DISTANT]
    }
    olds, news = _load(old, new, [*near, *far.values()], [passage.old for passage in passages])

    def show(passage: Trace, view: _View, distant: list[int]) -> PassageRedline:
        shown = lines_in(news, view.window)
        was, now = lines_in(olds, passage.old), lines_in(shown, passage.new)
        captions = {at: _caption(alignment.changes[at], was, now) for at in distant[:MOST_DISTANT]}
        return PassageRedline(
            blocks=redline(olds, shown, list(view.changes.values()), passage=passage),
            is_cut=view.is_cut,
            swaps=describe(_text(was), _text(now)) if passage.fate == Fate.EDITED else [],
            distant=[
                replace(_of_change(olds, news, far[at]), caption=caption)
                for at, caption in captions.items()
            ],
            more_distant=len(distant) - len(captions),
        )

    return list(map(show, passages, near, causes))


def _view_of_change(changes: Sequence[Change], at: int) -> _View:
    change = changes[at]
    old, new = ((start, min(end, start + LONGEST)) for start, end in change)
    # Context stops at the next change, whose words would otherwise pass for unchanged.
    low = max(new[0] - BESIDE, changes[at - 1].new[1] if at else 0)
    high = min([new[1] + BESIDE, *(later.new[0] for later in changes[at + 1 : at + 2])])
    return _View((low, high), {at: Change(old, change.new)}, (old, new) != change)


def _view_of_passage(changes: Sequence[Change], passage: Trace) -> _View:
    (start, end), cited = passage.new, passage.old
    reach = min(end, start + cited[1] - cited[0] + LONGEST)  # Its sentences may have moved apart.
    low, high = start - SURROUNDINGS, reach + SURROUNDINGS
    near = {at: changes[at] for at in changes_in(changes, (low, high))}
    for _, (first, last) in near.values():
        if last - first <= LONGEST:
            low, high = min(low, first), max(high, last)
    shown = {at: Change(_old_part(change, cited, low), change.new) for at, change in near.items()}
    spills = any(first < low or last > high for _, (first, last) in near.values())
    return _View((low, high), shown, spills or shown != near or reach < end)


def _old_part(change: Change, cited: Range, low: int) -> Range:
    """Of a long change, the part that answers to what is in view."""
    start, end = change.old
    if end - start <= LONGEST:
        return change.old
    if start < cited[1] and end > cited[0]:
        return max(start, cited[0] - SURROUNDINGS), min(end, cited[1] + SURROUNDINGS)
    return (end - LONGEST, end) if change.new[0] < low else (start, start + LONGEST)


def _of_change(olds: Sequence[Line], news: Sequence[Line], view: _View) -> ChangeRedline:
    [(at, change)] = view.changes.items()
    shown = lines_in(news, view.window)
    added = lines_in(shown, change.new)
    section = (added or lines_in(olds, change.old))[0].section
    page = next((line.page for line in added or shown), None)
    return ChangeRedline(at, section, page, redline(olds, shown, [change]), view.is_cut)


def _caption(change: Change, was: Sequence[Line], now: Sequence[Line]) -> str:
    roles = {
        role
        for lines, (low, high) in zip((was, now), change, strict=True)
        for line in lines
        for role, start, end in line.governing
        if start < high and end > low
    }
    return next((text for role, text in _CAPTIONS.items() if role in roles), "Also changed")


def _text(lines: Sequence[Line]) -> str:
    return "".join(line.text + line.gap for line in lines)


def _load(
    old: Source, new: Source, views: Sequence[_View], cited: Sequence[Range] = ()
) -> tuple[Sequence[Line], Sequence[Line]]:
    changed = [change.old for view in views for change in view.changes.values()]
    with_neighbours = [(start - BESIDE, end + BESIDE) for start, end in [*changed, *cited]]
    return _lines(old, with_neighbours), _lines(new, [view.window for view in views])


def _lines(source: Source, windows: Iterable[Range]) -> Sequence[Line]:
    if not isinstance(source, UUID):
        return source
    merged: list[Range] = []
    for start, end in sorted(windows):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    places = [(source, window) for window in merged]
    lines = {
        line.start: line
        for at in range(0, len(places), _WINDOWS_AT_ONCE)
        for excerpt in load_excerpts(places[at : at + _WINDOWS_AT_ONCE], before=0, after=0)
        for line in excerpt.lines
    }
    return list(lines.values())
