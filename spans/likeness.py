"""How much wording two texts share, whatever their format, layout or punctuation."""

from collections.abc import Sequence
from heapq import nsmallest
from typing import NamedTuple
from zlib import crc32

from spans.terms import terms

MOST_COMPARED = 1_000_000  # Characters: some 400 pages.
PHRASE_TERMS = 3
SAMPLE_SIZE = 512  # A share is then right to within about five points in a hundred.
PROBES, PROBE_TERMS = 32, 8


class Sketch(NamedTuple):
    """A text's phrases with the lowest hashes, so that any two texts sample the same ones."""

    phrases: int
    sample: list[int]


def wording(text: str) -> list[str]:
    return terms(text[:MOST_COMPARED])


def sketch(words: Sequence[str]) -> Sketch:
    starts = range(max(len(words) - PHRASE_TERMS + 1, 1) if words else 0)
    hashes = {crc32(" ".join(words[at : at + PHRASE_TERMS]).encode()) for at in starts}
    return Sketch(len(hashes), nsmallest(SAMPLE_SIZE, hashes))


def shared(one: Sketch, other: Sketch) -> float:
    """As a share of the longer text: a policy that quotes a short one is not a version of it."""
    if not (both := set(one.sample).intersection(other.sample)):
        return 0
    either = sorted({*one.sample, *other.sample})[:SAMPLE_SIZE]
    overlap = len(both.intersection(either)) / len(either)
    in_common = overlap * (one.phrases + other.phrases) / (1 + overlap)
    return min(in_common, one.phrases, other.phrases) / max(one.phrases, other.phrases)


def probes(words: Sequence[str]) -> list[Sequence[str]]:
    """Short runs from all through a text, some of which any version of it will have kept."""
    step = max(-(-len(words) // PROBES), PROBE_TERMS)
    starts = range(0, max(len(words) - PROBE_TERMS + 1, 1) if words else 0, step)
    return [words[at : at + PROBE_TERMS] for at in starts]
