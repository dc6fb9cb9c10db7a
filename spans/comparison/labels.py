"""The number or bullet that opens a span, and whether it is surely no part of the wording."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spans.extraction.labels import BULLET
from spans.governing.footnotes import OPENING
from spans.governing.numbering import Label, address_of, read_label
from spans.lines import Line

_STAGE = re.compile(r"(?i:step|part|chapter)\s+(\d{1,3}|[IVX]{1,5}|[A-Z])(?:\s*[.:–—-]\s+|$)")
_UNSPACED_NUMBER = re.compile(r"(\d{1,3})\.(?=[A-Z][a-z])")
_CITES_LAW = re.compile(r"(?i)(?:section|article|rule|§)\s*(?!1\b)\d+\b(?!\.\d)")
_INNER = re.compile(r"\((?:[a-z]|[ivx]{2,5})\)\s+")
_MEASURE = re.compile(
    r"(?i:(?:business |working |calendar )?(?:second|minute|hour|day|week|month|year)s?"
    r"|per ?cent|times|[mb]illion|miles?|dollars?|euros?|pounds?)\b|[A-Z]{1,3}\b(?! [A-Z])|[\W\d]"
)


class Opening(NamedTuple):
    """Offsets in the span: where each ends."""

    bullet: int = 0
    label: int = 0
    certain: int = 0  # "2.5 GB is the limit" only looks numbered.


def openings(lines: Sequence[Line]) -> list[Opening]:
    read = [_read(line) for line in lines]
    series = _Series(
        [(line.kind, label) for line, (_, label) in zip(lines, read, strict=True) if label]
    )
    found = []
    for index, (line, (bullet, label)) in enumerate(zip(lines, read, strict=True)):
        opens_block = not index or lines[index - 1].block != line.block
        end = certain = bullet
        if label:
            end += label.length
            if inner := _INNER.match(line.text, end):
                end = inner.end()
            may_open = opens_block or label.style.endswith(")")
            if may_open and series.holds(label, line.kind, line.text[bullet:end], line.text[end:]):
                certain = end
        elif line.kind == "footnote" and opens_block and (mark := OPENING.match(line.text)):
            end = certain = mark.end()
        found.append(Opening(bullet, end, certain))
    return found


def _read(line: Line) -> tuple[int, Label | None]:
    if line.kind not in ("heading", "paragraph", "item"):
        return 0, None
    bullet = found.end() if line.kind == "item" and (found := BULLET.match(line.text)) else 0
    words = line.text[bullet:]
    if stage := _STAGE.match(words):
        return bullet, Label(address_of(stage[1]), "stage", stage.end())
    if line.kind == "heading" and (unspaced := _UNSPACED_NUMBER.match(words)):
        return bullet, Label(address_of(unspaced[1]), "1.", unspaced.end())
    return bullet, read_label(words, is_heading=line.kind == "heading")


class _Series:
    """A number counts clauses if its shape says so, or if the numbers around it do."""

    def __init__(self, labels: list[tuple[str, Label]]) -> None:
        self._addresses = {label.address for _, label in labels}
        self._families: dict[tuple[str, ...], set[str]] = {}
        self._counted = {(kind, label.address) for kind, label in labels}
        for *stem, last in self._addresses:
            self._families.setdefault((*stem,), set()).add(last)

    def holds(self, label: Label, kind: str, written: str, words: str) -> bool:
        is_punctuated = written.rstrip().endswith((".", ")", ":", "-", "–", "—"))
        if not is_punctuated and words[:1].islower():
            return False
        if self._has_neighbour(label, kind):
            return True
        if _CITES_LAW.match(written):
            return False
        if is_punctuated:
            is_amount = words[:1].islower() and _MEASURE.match(words)
            is_initial = label.style == "A." and kind == "paragraph"
            return not (is_amount or is_initial)
        if _MEASURE.match(words):
            return False
        if kind == "heading":
            return not written.strip().isdigit() or label.address in self._families
        stem = label.address[:-1]
        return bool(stem) and (stem in self._addresses or len(self._families[stem]) > 1)

    def _has_neighbour(self, label: Label, kind: str) -> bool:
        *stem, last = label.address
        name, space, counter = last.rpartition(" ")
        if counter.isdecimal():
            around = [str(int(counter) + step) for step in (-1, 1)]
        else:
            around = [counter[:-1] + chr(ord(counter[-1]) + step) for step in (-1, 1)]
        return any((kind, (*stem, name + space + each)) in self._counted for each in around)
