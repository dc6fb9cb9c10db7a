"""Finding a slice of the file itself, markup and all, in the text that was read from it."""

import re
from collections.abc import Sequence

from spans.chunks import LONGEST_WORD
from spans.extraction.result import SourceRun
from spans.lines import Range

# This much, letter for letter, comes from the file wherever it was cut. Less may be chance.
SHORTEST_SLICE = 100

_WORD_START, _WORD_END = re.compile(r"[A-Za-z0-9]*$"), re.compile(r"[A-Za-z0-9]*")


def find_slice(chunk: str, source: str, text: str, runs: Sequence[SourceRun]) -> list[Range]:
    chunk = chunk.strip()
    if len(chunk) < SHORTEST_SLICE or (start := source.find(chunk)) < 0:
        return []
    end = start + len(chunk)
    covered = [run for run in runs if run.source_start < end and start < run.source_end]
    if not covered:
        return []
    first = _in_text(start, covered[0], source, text, otherwise=covered[0].start)
    last = _in_text(end, covered[-1], source, text, otherwise=covered[-1].end)
    if not text[first:last].strip():
        return []
    before = _WORD_START.search(text, max(first - LONGEST_WORD, 0), first)
    after = _WORD_END.match(text, last)
    assert before and after
    return [(before.start(), after.end())]


def _in_text(at: int, run: SourceRun, source: str, text: str, *, otherwise: int) -> int:
    """Inside a run that was rewritten, such as an entity, there is no exact place."""
    words_at = source.find(text[run.start : run.end], run.source_start, run.source_end)
    if words_at < 0:
        return otherwise
    return min(max(run.start + at - words_at, run.start), run.end)
