"""Struck-out text. A PDF knows only letters, and a line that happens to be drawn across them."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from spans.extraction.pdf.characters import Characters
from spans.extraction.pdf.lines import Draft, Edges

_MAX_THICKNESS = 2.5
# As parts of the text's height. An underline lies at about 0.9.
_HIGHEST, _LOWEST = 0.4, 0.7
_OVERHANG = 0.4


class _Rule(NamedTuple):
    level: float
    left: float
    right: float


def struck_ranges(
    page: pypdfium2.PdfPage, characters: Characters, drafts: list[Draft]
) -> list[tuple[int, int]]:
    """A strike starts and ends with its letters, which a table's or a chart's line does not."""
    rules = sorted(_rules(page)) if characters.turns == 0 else []
    crossing = {rule for draft in drafts for rule in _rules_across(draft, rules)}
    if not crossing:
        return []
    boxes = {at: characters.box(at) for at, char in enumerate(characters.text) if char.strip()}
    ranges = []
    for rule in crossing:
        if struck := [at for at, box in boxes.items() if _crosses(rule, box)]:
            first, last = struck[0], struck[-1]
            (left, top, _, bottom), right = boxes[first], boxes[last][2]
            fits = max(abs(left - rule.left), abs(right - rule.right)) < _OVERHANG * (bottom - top)
            if fits and sum(at in boxes for at in range(first, last + 1)) == len(struck):
                ranges.append((first, last + 1))
    return sorted(set(ranges))


def _rules(page: pypdfium2.PdfPage) -> Iterator[_Rule]:
    x0, _, _, y1 = page.get_bbox()
    edges = [ctypes.c_float() for _ in range(4)]
    for index in range(pdfium.FPDFPage_CountObjects(page.raw)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(drawn, *edges)
            left, bottom, right, top = (edge.value for edge in edges)
            if top - bottom <= _MAX_THICKNESS < right - left:
                yield _Rule(y1 - (top + bottom) / 2, left - x0, right - x0)


def _rules_across(draft: Draft, rules: list[_Rule]) -> Iterator[_Rule]:
    height = draft.bottom - draft.top
    first, stop = (bisect_left(rules, (draft.top + part * height,)) for part in (_HIGHEST, _LOWEST))
    for rule in rules[first:stop]:
        if max(draft.left - rule.left, rule.right - draft.right) < _OVERHANG * height:
            yield rule


def _crosses(rule: _Rule, box: Edges) -> bool:
    left, top, right, bottom = box
    is_level = _HIGHEST * (bottom - top) < rule.level - top < _LOWEST * (bottom - top)
    return is_level and rule.left < (left + right) / 2 < rule.right
