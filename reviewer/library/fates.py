"""What has become, or is going to become, of a passage that a link points to."""

from datetime import datetime
from typing import NamedTuple

from spans.freshness import Freshness, alignment_of, load_alignments
from spans.lines import Range
from spans.models import Version
from spans.timeline import Standing, Timeline


class PassageFate(NamedTuple):
    into: Version
    is_ahead: bool
    freshness: Freshness = Freshness.CHECKING
    place: Range = (0, 0)
    change: int | None = None  # The number of the first that bears on it.


def fate_of(
    timeline: Timeline, version: Version, mark: Range, moment: datetime, *, compare: bool = False
) -> PassageFate | None:
    """In the version in force or, from that one, in the next. To `compare` them can be slow."""
    standing = timeline.standing(version, moment)
    later = [v for v in timeline.from_now_on(moment)[::-1] if v != version]
    if standing == Standing.FUTURE or not (later and later[0].is_ready and version.is_ready):
        return None
    into = later[0]
    fate, pair = PassageFate(into, into != timeline.in_force(moment)), (version.id, into.id)
    alignment = alignment_of(*pair) if compare else load_alignments({pair}).get(pair)
    if alignment is None:
        return fate
    if not any(trace.old[0] < mark[1] and trace.old[1] > mark[0] for trace in alignment.traces):
        return None
    trace = alignment.follow(*mark)
    change = trace.causes[0] + 1 if trace.causes else None
    return fate._replace(freshness=Freshness(trace.fate), place=trace.new, change=change)
