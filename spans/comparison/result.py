"""What comparing two versions finds. Ranges index each version's own text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple, Self

import orjson

from spans.lines import Range

# Spans of one passage that end up further apart than this, and than its length, have parted.
_NEARBY = 500


class Fate(StrEnum):
    UNCHANGED = "unchanged"
    CONTEXT_CHANGED = "context_changed"
    EDITED = "edited"
    REMOVED = "removed"


class Change(NamedTuple):
    """Whole spans that differ. What one version lacks is an empty range, where it would stand.

    Both ranges hold the same words where these moved under other text, or a number in them now
    leads to another clause.
    """

    old: Range
    new: Range


class Trace(NamedTuple):
    """What became of some spans of the old version."""

    fate: Fate
    old: Range
    new: Range  # Once removed, an empty range where they would stand.
    causes: tuple[int, ...] = ()  # Indices of the changes, to the spans or to what governs them.


@dataclass(frozen=True)
class Alignment:
    traces: list[Trace]  # One for each span of the old version, in order.
    changes: list[Change]  # In the new version's order.
    # The traces, in order, whose span no longer comes straight after the one before.
    seams: list[int] = field(default_factory=list)

    def follow(self, start: int, end: int) -> Trace:
        """A passage is followed as the whole spans that it touches."""
        first = bisect_right(self.traces, start, key=lambda trace: trace.old[1])
        stop = bisect_left(self.traces, end, key=lambda trace: trace.old[0])
        own = self.traces[first:stop]
        if len(own) < 2:
            return own[0] if own else Trace(Fate.REMOVED, (start, end), (0, 0))
        old, causes = (own[0].old[0], own[-1].old[1]), {at for x in own for at in x.causes}
        kept = [trace for trace in own if trace.fate != Fate.REMOVED]
        if not kept:
            return Trace(Fate.REMOVED, old, own[0].new, tuple(sorted(causes)))
        together = _largest_cluster(kept, max(_NEARBY, old[1] - old[0]))
        new = together[0].new[0], together[-1].new[1]
        has_seam = bisect_right(self.seams, first) < bisect_left(self.seams, stop)
        if has_seam or len(together) < len(own) or any(x.fate == Fate.EDITED for x in own):
            causes.update(self._changes_between(kept))
            return Trace(Fate.EDITED, old, new, tuple(sorted(causes)))
        is_unchanged = all(trace.fate == Fate.UNCHANGED for trace in own)
        fate = Fate.UNCHANGED if is_unchanged else Fate.CONTEXT_CHANGED
        return Trace(fate, old, new, tuple(sorted(causes)))

    def _changes_between(self, traces: list[Trace]) -> Iterator[int]:
        """Those that put text where these spans met."""
        for before, after in pairwise(traces):
            at = bisect_left(self.changes, before.new[1], key=lambda change: change.new[0])
            for number, (old, _) in enumerate(self.changes[at : at + 2], at):
                if before.old[1] <= old[0] and old[1] <= after.old[0]:
                    yield number

    def dump(self) -> str:
        """In columns, which are far quicker to load than rows."""
        rows = [(x.fate[0], *x.old, *x.new, x.causes) for x in self.traces]
        columns = list(zip(*rows, strict=True)) or [()] * 6
        return orjson.dumps([columns, self.changes, self.seams], default=tuple).decode()

    @classmethod
    def load(cls, dumped: str) -> Self:
        (initials, *offsets, causes), changes, seams = orjson.loads(dumped)
        fates = map({fate[0]: fate for fate in Fate}.__getitem__, initials)
        old, new = zip(*offsets[:2], strict=True), zip(*offsets[2:], strict=True)
        return cls(
            list(map(Trace._make, zip(fates, old, new, map(tuple, causes), strict=True))),
            [Change((*old,), (*new,)) for old, new in changes],
            seams,
        )


def _largest_cluster(traces: list[Trace], reach: int) -> list[Trace]:
    """The traces that stayed near each other and hold the most text, in their new order."""
    clusters: list[list[Trace]] = []
    for trace in sorted(traces, key=lambda trace: trace.new):
        if not clusters or trace.new[0] - clusters[-1][-1].new[1] > reach:
            clusters.append([])
        clusters[-1].append(trace)
    return max(clusters, key=lambda cluster: sum(x.old[1] - x.old[0] for x in cluster))
