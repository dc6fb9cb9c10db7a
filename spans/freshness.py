"""What has become of a cited passage, read from stored comparisons."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from spans.comparison import Alignment, Trace, compare
from spans.compiled import compiled
from spans.excerpts import load_lines
from spans.lines import Range
from spans.models import Comparison, Version
from spans.timeline import Timeline

Pair = tuple[UUID, UUID]  # A version that was cited, and one that it is followed into.
Alignments = Mapping[Pair, Alignment]


class Freshness(models.TextChoices):
    CURRENT = "current", "Current"
    UNCHANGED = "unchanged", "Unchanged"
    UNKNOWN = "unknown", "Not in the library: freshness unknown"
    CONTEXT_CHANGED = "context_changed", "Conditions changed"
    EDITED = "edited", "Passage edited"
    REMOVED = "removed", "Passage removed"
    WITHDRAWN = "withdrawn", "Source withdrawn"
    CHECKING = "checking", "Not compared yet"

    @property
    def is_good(self) -> bool:
        return self in (Freshness.CURRENT, Freshness.UNCHANGED, Freshness.UNKNOWN)

    @property
    def is_outdated(self) -> bool:
        return not self.is_good and self != Freshness.CHECKING


class Followed(NamedTuple):
    """A passage at one moment: in which version, and where."""

    freshness: Freshness
    into: Version | None = None
    trace: Trace | None = None


def follow(
    timeline: Timeline, cited: Version, place: Range, moment: datetime, alignments: Alignments
) -> Followed:
    """Read afresh each time, so a date passing at midnight needs no write to take effect."""
    in_force = timeline.in_force(moment)
    # Whatever the moment: the clock that dated the withdrawal may be ahead of this one.
    if timeline.document.withdrawn_at or (in_force is None and cited.is_void):
        return Followed(Freshness.WITHDRAWN)
    if in_force == cited:
        return Followed(Freshness.CURRENT, in_force)
    if in_force is None or (alignment := alignments.get((cited.id, in_force.id))) is None:
        return Followed(Freshness.CHECKING, in_force)
    trace = alignment.follow(*place)
    return Followed(Freshness(trace.fate), in_force, trace)


def pairs_for(timeline: Timeline, cited: Iterable[UUID], moment: datetime) -> set[Pair]:
    """What must be compared to follow some versions, now and as far ahead as is known."""
    ahead = [version.id for version in timeline.from_now_on(moment) if version.is_ready]
    return {(old, new) for old in cited for new in ahead if old != new}


def load_alignments(pairs: set[Pair]) -> dict[Pair, Alignment]:
    """Those that are stored."""
    if not pairs:
        return {}
    olds, news = zip(*pairs, strict=True)
    found = _comparisons(list(set(olds)), list(set(news)))
    return {(old, new): _parsed(text) for old, new, text in found if (old, new) in pairs}


@compiled
def _comparisons(
    olds: list[UUID], news: list[UUID]
) -> QuerySet[Comparison, tuple[UUID, UUID, str]]:
    rows = Comparison.objects.filter(old__in=olds, new__in=news)
    return rows.values_list("old", "new", "alignment")


@lru_cache(maxsize=32)
def alignment_of(old: UUID, new: UUID) -> Alignment:
    """The stored one or, which takes much longer, one made now."""
    return load_alignments({(old, new)}).get((old, new)) or compare(*map(load_lines, (old, new)))


def build_comparison(old: UUID, new: UUID) -> Comparison:
    alignment = alignment_of(old, new).dump()
    return Comparison(old_id=old, new_id=new, compared_at=timezone.now(), alignment=alignment)


_parsed = lru_cache(maxsize=64)(Alignment.load)
