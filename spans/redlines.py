"""Redlines of passages and of changes, from only the spans that they show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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
    caption: str  # How it bears on a passage, if it is shown beside one.

    @property
    def keeps_its_words(self) -> bool:
        return not self.is_cut and all(x.state == "same" for own in self.blocks for x in own.runs)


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
    caption: str = ""


def of_changes(
    old: Source,
    new: Source,
    alignment: Alignment,
    indices: Iterable[int],
    *,
    longest: int = LONGEST,
) -> list[ChangeRedline]:
    """Each change alone, with a sentence or so on either side. One query for each version."""
    views = [_view_of_change(alignment.changes, at, longest=longest) for at in indices]
    olds, news = _load(old, new, views)
    return [_of_change(olds, news, view) for view in views]


def around(
    old: Source, new: Source, alignment: Alignment, passages: Sequence[Trace]
) -> list[PassageRedline]:
    """Each passage in its surroundings, and its distant causes. At most four queries."""
    near = [_view_of_passage(alignment.changes, passage) for passage in passages]
    olds, news = _load(old, new, near, [passage.old for passage in passages])
    wordings = [(lines_in(olds, x.old), lines_in(news, x.new)) for x in passages]
    causes = [
        [at for at in passage.causes if at not in view.changes]
        for passage, view in zip(passages, near, strict=True)
    ]
    far = [
        [_view_of_cause(alignment.changes, at, *wording) for at in own[:MOST_DISTANT]]
        for own, wording in zip(causes, wordings, strict=True)
    ]
    far_lines = _load(old, new, [view for own in far for view in own])
    return [
        PassageRedline(
            blocks=redline(
                olds, lines_in(news, view.window), list(view.changes.values()), passage=passage
            ),
            is_cut=view.is_cut,
            swaps=_swaps(passage, view, *wording),
            distant=[_of_change(*far_lines, each) for each in distant],
            more_distant=len(own) - len(distant),
        )
        for passage, view, wording, own, distant in zip(
            passages, near, wordings, causes, far, strict=True
        )
    ]


def _view_of_change(
    changes: Sequence[Change], at: int, part: Change | None = None, longest: int = LONGEST
) -> _View:
    change = changes[at]
    old, new = ((start, min(end, start + longest)) for start, end in part or change)
    # Context stops at the next change, whose words would otherwise pass for unchanged.
    low = max(new[0] - BESIDE, changes[at - 1].new[1] if at else 0)
    high = min([new[1] + BESIDE, *(later.new[0] for later in changes[at + 1 : at + 2])])
    # Nor has a change any context where it is cut.
    window = low if new[0] == change.new[0] else new[0], high if new[1] == change.new[1] else new[1]
    return _View(window, {at: Change(old, change.new)}, (old, new) != change)


def _view_of_cause(
    changes: Sequence[Change], at: int, was: Sequence[Line], now: Sequence[Line]
) -> _View:
    """Of a long change, only the part that governs the passage."""
    roles, sides = set(), []
    is_long = any(end - start > LONGEST for start, end in changes[at])
    for lines, (low, high) in zip((was, now), changes[at], strict=True):
        links = [x for line in lines for x in line.governing if x[1] < high and x[2] > low]
        roles |= {role for role, _, _ in links}
        if is_long and links:
            low, high = max(low, min(x[1] for x in links)), min(high, max(x[2] for x in links))
        sides.append((low, high))
    caption = next((text for role, text in _CAPTIONS.items() if role in roles), "Also changed")
    return _view_of_change(changes, at, Change(*sides))._replace(caption=caption)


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
    shown = list(lines_in(news, view.window))
    while shown and shown[-1].kind == "heading" and shown[-1].start >= change.new[1]:
        shown.pop()  # It would head nothing.
    added = lines_in(shown, change.new)
    section = (added or lines_in(olds, change.old))[0].section
    page = next((line.page for line in added or lines_in(news, view.window)), None)
    blocks = redline(olds, shown, [change])
    return ChangeRedline(at, section, page, blocks, view.is_cut, view.caption)


def _swaps(passage: Trace, view: _View, *wordings: Sequence[Line]) -> list[Swap]:
    if passage.fate != Fate.EDITED or passage.new[1] > view.window[1]:
        return []  # Words that moved out of view would be reported as dropped.
    return describe(*("".join(line.text + line.gap for line in lines) for lines in wordings))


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
