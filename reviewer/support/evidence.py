"""From a cited range of a version to the passages that a checker reads."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reviewer.support.result import CITED, SENTENCE, Passage
from spans.governing import Link, Role
from spans.lines import Line, Range

MOST_LINKS = 30  # More than one span has; only a long chunk can reach it.


class Placed(NamedTuple):
    passage: Passage
    start: int  # In the version's text.


def governing_links(cited: Range, lines: Iterable[Line]) -> list[Link]:
    """What governs the cited lines from outside them. No two links overlap."""
    marked = _covering(cited, lines)
    taken = [(marked[0].start, marked[-1].end)] if marked else []
    links = [Link(Role(role), start, end) for x in marked for role, start, end in x.governing]
    chosen: list[Link] = []
    # The rest of a paragraph comes last, so that it hides no part that has a role of its own.
    for role, start, end in sorted(dict.fromkeys(links), key=lambda x: x.role == Role.paragraph):
        if len(chosen) >= MOST_LINKS and role != Role.paragraph:
            continue
        for part in _outside((start, end), taken):
            taken.append(part)
            chosen.append(Link(role, *part))
    return chosen


def placed_passages(cited: Range, lines: Iterable[Line]) -> list[Placed]:
    """The evidence of one citation, in reading order.

    `lines` cover the cited range and its `governing_links`, in any order; others do no harm.
    """
    ordered = sorted({line.start: line for line in lines}.values(), key=lambda line: line.start)
    marked = _covering(cited, ordered)
    cut = [x for x in marked if x.start < cited[0] or x.end > cited[1]]
    parts: list[tuple[str, int, int]] = [
        *((SENTENCE, line.start, line.end) for line in cut),
        (CITED, *cited),
        *governing_links(cited, marked),
    ]
    placed = (_place(role, (start, end), ordered) for role, start, end in parts)
    return sorted(filter(None, placed), key=lambda each: each.start)


def _place(role: str, place: Range, lines: Sequence[Line]) -> Placed | None:
    if not (own := _covering(place, lines)):
        return None
    start, end = max(place[0], own[0].start), min(place[1], own[-1].end)
    text = "".join(line.text + line.gap for line in own)
    return Placed(Passage(text[start - own[0].start : end - own[0].start], str(role)), start)


def _covering(place: Range, lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if line.start < place[1] and line.end > place[0]]


def _outside(place: Range, taken: list[Range]) -> list[Range]:
    start, end = place
    parts = []
    for low, high in sorted(taken):
        if low < end and high > start:
            parts.append((start, low))
            start = high
    return [(low, high) for low, high in (*parts, (start, end)) if low < high]
