"""Which parts of two versions a redline shows, and the lines in them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from uuid import UUID

from spans.comparison.redline import changes_in, lines_in
from spans.comparison.result import Change, Trace
from spans.excerpts import SURROUNDINGS, load_excerpts
from spans.governing import Role
from spans.lines import Line, Range

Source = UUID | Sequence[Line]  # A stored version, or all the lines of one that is not stored.

LONGEST = 3000  # Characters of each side of one change.
BESIDE = 40  # The sentences that reach this near to a change are its context.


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


class View(NamedTuple):
    """A range of the new version and its changes, whose old sides are no longer than is shown."""

    window: Range
    changes: dict[int, Change]
    is_cut: bool
    caption: str = ""


def view_of_change(
    changes: Sequence[Change], at: int, part: Change | None = None, longest: int = LONGEST
) -> View:
    change = changes[at]
    old, new = ((start, min(end, start + longest)) for start, end in part or change)
    # Context stops at the next change, whose words would otherwise pass for unchanged.
    low = max(new[0] - BESIDE, changes[at - 1].new[1] if at else 0)
    high = min([new[1] + BESIDE, *(later.new[0] for later in changes[at + 1 : at + 2])])
    # Nor has a change any context where it is cut.
    window = low if new[0] == change.new[0] else new[0], high if new[1] == change.new[1] else new[1]
    return View(window, {at: Change(old, change.new)}, (old, new) != change)


def view_of_cause(
    changes: Sequence[Change], at: int, was: Sequence[Line], now: Sequence[Line]
) -> View:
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
    return view_of_change(changes, at, Change(*sides))._replace(caption=caption)


def view_of_passage(changes: Sequence[Change], passage: Trace) -> View:
    (start, end), cited = passage.new, passage.old
    reach = min(end, start + cited[1] - cited[0] + LONGEST)  # Its sentences may have moved apart.
    low, high = start - SURROUNDINGS, reach + SURROUNDINGS
    near = {at: changes[at] for at in changes_in(changes, (low, high))}
    for _, (first, last) in near.values():
        if last - first <= LONGEST:
            low, high = min(low, first), max(high, last)
    shown = {at: Change(_old_part(change, cited, low), change.new) for at, change in near.items()}
    spills = any(first < low or last > high for _, (first, last) in near.values())
    return View((low, high), shown, spills or shown != near or reach < end)


def _old_part(change: Change, cited: Range, low: int) -> Range:
    """Of a long change, the part that answers to what is in view."""
    start, end = change.old
    if end - start <= LONGEST:
        return change.old
    if start < cited[1] and end > cited[0]:
        return max(start, cited[0] - SURROUNDINGS), min(end, cited[1] + SURROUNDINGS)
    return (end - LONGEST, end) if change.new[0] < low else (start, start + LONGEST)


def out_of_sight(
    changes: Sequence[Change], news: Sequence[Line], passage: Trace, view: View
) -> list[int]:
    """The causes that are not in or next to the passage's paragraphs."""
    blocks = {line.block for line in lines_in(news, passage.new)}
    own = [(x.start, x.end) for x in lines_in(news, view.window) if x.block in blocks] or [
        passage.new
    ]
    beside = changes_in(changes, (own[0][0] - BESIDE, own[-1][1] + BESIDE))
    return [at for at in passage.causes if at not in beside or at not in view.changes]


def load_views(
    old: Source, new: Source, views: Sequence[View], cited: Sequence[Range] = ()
) -> tuple[Sequence[Line], Sequence[Line]]:
    changed = [change.old for view in views for change in view.changes.values()]
    with_neighbours = [(start - BESIDE, end + BESIDE) for start, end in [*changed, *cited]]
    return load_lines(old, with_neighbours), load_lines(new, [view.window for view in views])


def load_lines(source: Source, windows: Iterable[Range]) -> Sequence[Line]:
    if not isinstance(source, UUID):
        return source
    merged: list[Range] = []
    for start, end in sorted(windows):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    places = [(source, window) for window in merged]
    excerpts = load_excerpts(places, before=0, after=0)
    lines = {line.start: line for excerpt in excerpts for line in excerpt.lines}
    return list(lines.values())
