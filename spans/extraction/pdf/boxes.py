"""Boxes around the words of a passage, from stored runs alone."""

import struct
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from itertools import groupby, starmap
from typing import NamedTuple

from spans.extraction.result import PageRun

SCALE = 10_000  # A word's edges are whole numbers, of which this many span the page.

# The spaces before a word, its length, and its two edges along the line.
_WORD = struct.Struct("<BBHH")


class Box(NamedTuple):
    """Edges are fractions of the page as displayed, from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def pack_words(words: Iterable[tuple[int, int, int, int]]) -> str:
    """Eight characters a word, which JSON can hold."""
    return b64encode(b"".join(starmap(_WORD.pack, words))).decode()


def boxes_for(runs: Iterable[PageRun], start: int, end: int) -> list[Box]:
    """The boxes that cover each word which `text[start:end]` touches, and no other word."""
    return [
        box for run in runs if run.start < end and start < run.end for box in _cut(run, start, end)
    ]


def _cut(run: PageRun, start: int, end: int) -> Iterator[Box]:
    if not run.words:
        yield Box(run.page, run.left, run.top, run.right, run.bottom)
    # Where directions mix, words that are neighbours in the text may lie apart on the page.
    as_printed = sorted(_words(run))
    for wanted, group in groupby(as_printed, key=lambda word: word[2] < end and start < word[3]):
        if wanted:
            lows, highs, _, _ = zip(*group, strict=True)
            low, high = min(lows) / SCALE, max(highs) / SCALE
            if run.vertical:
                yield Box(run.page, run.left, low, run.right, high)
            else:
                yield Box(run.page, low, run.top, high, run.bottom)


def _words(run: PageRun) -> Iterator[tuple[int, int, int, int]]:
    """Each word's edges, then its offsets."""
    end = run.start
    for spaces, length, low, high in _WORD.iter_unpack(b64decode(run.words)):
        start = end + spaces
        end = start + length
        yield low, high, start, end
