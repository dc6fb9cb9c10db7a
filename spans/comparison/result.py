"""What comparing two versions finds. Ranges index each version's own text."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import orjson

from spans.lines import Range


class Fate(StrEnum):
    UNCHANGED = "unchanged"
    CONTEXT_CHANGED = "context_changed"
    EDITED = "edited"
    REMOVED = "removed"


class Change(NamedTuple):
    """Whole spans that differ. What one version lacks is an empty range, where it would stand."""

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

    def follow(self, start: int, end: int) -> Trace:
        """A passage is followed as the whole spans that it touches."""
        first = bisect_right(self.traces, start, key=lambda trace: trace.old[1])
        stop = bisect_left(self.traces, end, key=lambda trace: trace.old[0])
        own = self.traces[first:stop]
        kept = [trace for trace in own if trace.fate != Fate.REMOVED]
        old, causes = (own[0].old[0], own[-1].old[1]), {at for x in own for at in x.causes}
        if not kept:
            return Trace(Fate.REMOVED, old, own[0].new, tuple(sorted(causes)))
        fate = min(
            max((x.fate for x in own), key=list(Fate).index), Fate.EDITED, key=list(Fate).index
        )
        new = min(x.new[0] for x in kept), max(x.new[1] for x in kept)
        return Trace(fate, old, new, tuple(sorted(causes)))

    def dump(self) -> str:
        return orjson.dumps([self.traces, self.changes], default=tuple).decode()

    @classmethod
    def load(cls, dumped: str) -> Self:
        traces, changes = orjson.loads(dumped)
        return cls(
            [Trace(Fate(fate), (*old,), (*new,), (*causes,)) for fate, old, new, causes in traces],
            [Change((*old,), (*new,)) for old, new in changes],
        )
