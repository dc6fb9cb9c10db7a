"""What words that moved stood under, and what they stand under now."""

from collections.abc import Sequence
from typing import NamedTuple

from spans.comparison.redline import lines_in
from spans.governing import Role
from spans.lines import Line, Range
from spans.windows import Source, load_lines

Sides = tuple[Sequence[Line], Sequence[Line]]  # Some lines of the old version, and of the new.


class Move(NamedTuple):
    was_under: str
    is_under: str


def find_moves(old: Source, new: Source, pairs: Sequence[Sides]) -> list[Move | None]:
    """One query for each version, and none unless some pair has the same words."""
    alike = {at: pair for at, pair in enumerate(pairs) if all(pair) and _are_alike(*pair)}
    olds, news = (
        load_lines(source, [x for pair in alike.values() for x in _introductions(pair[side][0])])
        for side, source in enumerate((old, new))
    )
    moves = {
        at: _move(_above(was[0], olds), _above(now[0], news)) for at, (was, now) in alike.items()
    }
    return [moves.get(at) for at in range(len(pairs))]


def _are_alike(was: Sequence[Line], now: Sequence[Line]) -> bool:
    return [line.text.split() for line in was] == [line.text.split() for line in now]


def _introductions(line: Line) -> list[Range]:
    roles = Role.lead_in, Role.header_row
    return sorted((start, end) for role, start, end in line.governing if role in roles)


def _above(line: Line, lines: Sequence[Line]) -> list[str]:
    """The outermost first."""
    introducing = [x.text for place in _introductions(line) for x in lines_in(lines, place)[-1:]]
    return [" ".join(text.split()) for text in (*line.section.split(" › "), *introducing) if text]


def _move(was: list[str], now: list[str]) -> Move | None:
    """The nearest text that differs."""
    left, joined = ([x for x in own if x not in other] for own, other in ((was, now), (now, was)))
    return Move((left or was)[-1], (joined or now)[-1]) if was and now and was != now else None
