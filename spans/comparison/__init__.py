"""Following the spans of one version into another."""

from collections.abc import Sequence

from spans.comparison.result import Alignment, Change, Fate, Trace
from spans.lines import Line

__all__ = ["Alignment", "Change", "Fate", "Trace", "compare"]


def compare(old: Sequence[Line], new: Sequence[Line]) -> Alignment:
    raise NotImplementedError
