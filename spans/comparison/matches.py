"""Which spans of one version stand for which of the other."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from spans.comparison.edition import Edition


class Match(NamedTuple):
    """One span to one, unless the same words were split differently."""

    old: range
    new: range


class Matches:
    """Each span is in one match at most."""

    def __init__(self, old: Edition, new: Edition) -> None:
        self.old, self.new = old, new
        self.of_old: list[Match | None] = [None] * len(old.lines)
        self.of_new: list[Match | None] = [None] * len(new.lines)

    def __iter__(self) -> Iterator[Match]:
        """In the old version's order."""
        return (match for at, match in enumerate(self.of_old) if match and match.old.start == at)

    def add(self, i: int, j: int, olds: int = 1, news: int = 1) -> None:
        match = Match(range(i, i + olds), range(j, j + news))
        self.of_old[i : i + olds] = [match] * olds
        self.of_new[j : j + news] = [match] * news

    def are_free(self, i: int, j: int) -> bool:
        in_range = 0 <= i < len(self.of_old) and 0 <= j < len(self.of_new)
        return in_range and not self.of_old[i] and not self.of_new[j]

    def correspond(self, i: int, j: int) -> bool:
        return self.of_old[i] is not None and self.of_old[i] is self.of_new[j]

    def free(self) -> tuple[list[int], list[int]]:
        return _free(self.of_old, 0, len(self.of_old)), _free(self.of_new, 0, len(self.of_new))

    def gaps(self) -> Iterator[tuple[list[int], list[int]]]:
        """The free spans at each place where both versions have some."""
        i = j = 0
        end = Match(range(len(self.of_old), 0), range(len(self.of_new), 0))
        for old, new in [*self.in_order(), end]:
            if i < old.start and j < new.start:
                olds, news = _free(self.of_old, i, old.start), _free(self.of_new, j, new.start)
                if olds and news:
                    yield olds, news
            i, j = old.stop, new.stop

    def in_order(self) -> list[Match]:
        """The most matches that keep their order. The others have moved."""
        ends: list[int] = []
        chains: list[Match] = []
        before: dict[int, Match | None] = {}
        for match in self:
            length = bisect_left(ends, match.new.start)
            before[match.old.start] = chains[length - 1] if length else None
            ends[length : length + 1], chains[length : length + 1] = [match.new.start], [match]
        chain, last = [], chains[-1] if chains else None
        while last:
            chain.append(last)
            last = before[last.old.start]
        return chain[::-1]

    def tracks(self) -> dict[Match, int]:
        """A number shared by the matches that stayed, and one for each run that moved together."""
        tracks = dict.fromkeys(self.in_order(), 0)
        # A footnote stands wherever its page ends, so it parts no run.
        for notes in (False, True):
            stream = [match for match in self if self.old.is_note(match.old.start) == notes]
            by_new = sorted(stream, key=lambda match: match.new.start)
            before = dict(zip(by_new[1:], by_new, strict=False))
            previous: Match | None = None
            for match in stream:
                if match not in tracks:
                    along = tracks[previous] if previous and before.get(match) is previous else 0
                    tracks[match] = along or match.old.stop
                previous = match
        return tracks


def _free(matches: list[Match | None], start: int, stop: int) -> list[int]:
    return [index for index in range(start, stop) if not matches[index]]
