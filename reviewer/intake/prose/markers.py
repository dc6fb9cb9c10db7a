"""Where prose cites: [1], [1, 2], [1-3], [doc1], [^1] and superscripts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reviewer.answers.inputs import MOST_CITATIONS, CitationIn
from reviewer.refusals import Invalid

MOST_NAMED = 10_000  # Each [1-50] names fifty, so a short text can name very many.

CODE = r"(?P<code>```[\s\S]*?(?:```|\Z)|`[^`\n]+`)"
_MARKER = re.compile(
    rf"{CODE}|(?<!\\)\[(?P<square>[^\[\]\n\0]{{1,200}})\](?!\()|【(?P<wide>[^【】\n\0]{{1,200}})】"
    r"|\((?P<round>[Ss]ources?:? \d{1,3}(?:, ?\d{1,3}){0,20})\)"
    r"|<sup>\[?(?P<tagged>[\d, –-]{1,50})\]?</sup>"
    # After a word, an amount or punctuation, which leaves m², 10³ and x² alone.
    r"|(?:(?<=[^\W\d_]{3})|(?<=\d{3})|(?<=[.,;:!?%\"”’。]))"
    r"(?P<raised>[¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}(?:[,˒⁻ ][¹²³⁴-⁹][⁰¹²³⁴-⁹]{0,2}){0,50})"
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒ ", "0123456789-,,")
_NUMBER = r"[1-9][0-9]{0,2}"  # Not [0, 1] or [2024], unless sources have those ids.
_RANGE = re.compile(rf"({_NUMBER}) ?[-–] ?({_NUMBER})")
_NUMBERED = re.compile(rf"(doc|document|sources?|ref|cite)?[ _:]{{0,2}}({_NUMBER})", re.IGNORECASE)
_PAGE = re.compile(r",? (?:pp?\.|pages?) ?\d{1,4}(?:[-–]\d{1,4})?\Z")
_BETWEEN = re.compile(r"[ ,;]{0,3}")
_OPENING = re.compile(r"\((?:sources?:? |see )?\Z", re.IGNORECASE)
_LINK_APART = re.compile(r"\(\[[^\[\]\s]+\]\(https?://\S+\)\)")


class Mark(NamedTuple):
    """Citations for a range of the prose. A marker's range is no part of any sentence."""

    start: int
    end: int
    citations: Sequence[CitationIn]
    is_marker: bool = True


def find_markers(text: str, source_ids: Sequence[str]) -> list[Mark]:
    """Markers that follow each other are one, with any parentheses around them."""
    sources, runs = _Sources(source_ids), list[tuple[int, int, list[str]]]()
    for start, end, names in _markers(text, sources):
        if runs and _BETWEEN.fullmatch(text, runs[-1][1], start):
            start, _, earlier = runs.pop()
            earlier += names
            names = earlier
        runs.append((start, end, names))
    if sum(len(set(names)) for _, _, names in runs) > MOST_NAMED:
        raise Invalid(f"The text's markers name sources more than {MOST_NAMED:,} times.")
    return [
        Mark(*_widened(text, start, end), [CitationIn(source=x) for x in dict.fromkeys(names)])
        for start, end, names in runs
    ]


def annotated(text: str, start: int, end: int, citations: Sequence[CitationIn]) -> Mark:
    """A range with no words of the answer, or only ([example.com](…)), is a marker."""
    if not any(map(str.isalnum, text[start:end])):
        return Mark(end, end, citations)
    return Mark(start, end, citations, bool(_LINK_APART.fullmatch(text, start, end)))


class _Sources:
    def __init__(self, ids: Sequence[str]) -> None:
        self._ids = set(ids)
        # [doc2] is the second source, unless the ids have numbers of their own.
        self._in_order = [] if any(map(_NUMBERED.fullmatch, ids)) else ids

    def named_by(self, label: str) -> list[str]:
        """Nothing, if the label is ordinary text. A number need not be that of a source."""
        if label in self._ids or label == "0":
            return [label]
        each = [self._one(name.strip()) for name in re.split("[,;]", _PAGE.sub("", label))]
        return [name for names in each for name in names] if all(each) else []

    def _one(self, label: str) -> list[str]:
        name = label.removeprefix("^")
        if name in self._ids:
            return [name]
        if (run := _RANGE.fullmatch(name)) and 0 < int(run[2]) - int(run[1]) < MOST_CITATIONS:
            return [str(number) for number in range(int(run[1]), int(run[2]) + 1)]
        if numbered := _NUMBERED.fullmatch(name):
            prefix, number = numbered.groups()
            if prefix and int(number) <= len(self._in_order):
                return [self._in_order[int(number) - 1]]
            return [number if number in self._ids else name]
        return [name] if name and name != label else []


def _markers(text: str, sources: _Sources) -> Iterator[tuple[int, int, list[str]]]:
    for match in _MARKER.finditer(text):
        label = match["square"] or match["wide"] or match["tagged"] or match["round"]
        label = label or (match["raised"] or "").translate(_LOWERED)
        if label and (names := sources.named_by(label)):
            yield *match.span(), names


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    if text[start - 1 : start] + text[end : end + 1] == "[]":
        return start - 1, end + 1
    opening = text.startswith(")", end) and _OPENING.search(text, max(0, start - 10), start)
    return (opening.start(), end + 1) if opening else (start, end)
