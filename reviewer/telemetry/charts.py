"""Where the parts of a chart go. The template draws them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import NamedTuple

from reviewer.telemetry.counting import Share

LEFT, RIGHT, TOP, BOTTOM = 56, 750, 22, 190
MOST_DATES = 6
MOST_NAMED = 8  # Changes. Any more would be written over each other.
MOST_LETTERS = 40  # Of a change, as the template cuts it.
WIDTH, LETTER = 774, 5.5  # The room for words, and about what a letter takes of it.


class Point(NamedTuple):
    x: int
    y: int
    day: date
    share: Share


class Change(NamedTuple):
    x: int
    y: int
    words: str
    is_named: bool
    reads_left: bool


@dataclass(frozen=True)
class Chart:
    points: list[Point]
    line: str
    band: str
    levels: dict[int, int]  # The height of each percentage.
    dates: list[Point]
    changes: list[Change]
    spans_years: bool


def chart_of(shares: Mapping[date, Share], changes: Mapping[date, str]) -> Chart | None:
    if not shares:
        return None
    first, last = min(shares), max(shares)
    # Scaled to the rates: one thin week's range would flatten all the others.
    top = min(ceil(1.3 * max(each.rate.percent for each in shares.values()) / 10) * 10 or 10, 100)

    def x(day: date) -> int:
        along = (day - first) / (last - first) if last > first else 0.5
        return round(LEFT + along * (RIGHT - LEFT))

    def y(percent: float) -> int:
        return round(BOTTOM - min(percent / top, 1) * (BOTTOM - TOP))

    points = [Point(x(day), y(s.rate.percent), day, s) for day, s in sorted(shares.items())]
    lows = [f"{p.x},{y(p.share.rate.interval[0])}" for p in points]
    highs = [f"{p.x},{y(p.share.rate.interval[1])}" for p in points]
    dates = points[:1]
    for point in points:
        if point.x - dates[-1].x >= (RIGHT - LEFT) // MOST_DATES:
            dates.append(point)
    marked = [(x(day), words) for day, words in sorted(changes.items()) if first <= day <= last]
    return Chart(
        points=points,
        line=" ".join(f"{p.x},{p.y}" for p in points),
        band=" ".join([*highs, *reversed(lows)]),
        levels={percent: y(percent) for percent in (0, top // 2, top)},
        dates=dates,
        spans_years=(last - first).days > 366,
        changes=[
            Change(
                x=at,
                y=TOP - 8 + 14 * (n % 3),
                words=words,
                is_named=len(marked) <= MOST_NAMED,
                reads_left=at + LETTER * min(len(words), MOST_LETTERS) > WIDTH,
            )
            for n, (at, words) in enumerate(marked)
        ],
    )
