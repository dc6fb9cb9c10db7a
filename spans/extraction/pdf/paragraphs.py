"""Which lines belong together."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from spans.extraction.labels import BULLET, ENUMERATOR, opens_item, section_depth
from spans.extraction.pdf.hyphens import ends_mid_word
from spans.extraction.pdf.lines import RIGHT_TO_LEFT, Line
from spans.extraction.result import BlockKind

_CLAUSE_END = re.compile(r"(?:[.:;!?。؟][\"”’)]?(?: ?\^?\d{1,2}|\[\S{1,3}\])?|; (?:and|or))$")
_FOOTNOTE_MARK = re.compile(r"(?:\d{1,3}(?![\d.,)])|[*†‡]) ?\S")
_PAGE_REFERENCE = re.compile(r"[^\W\d].*[ .]\d{1,4}$")
_DOT_LEADER = re.compile(r"(?:\. ?){5}\w{1,5}$")
_NEARBY = 4
_MAX_CELL_LINES = 12


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    kind: BlockKind
    level: int = 0

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def usual_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def paragraphs_of(lines: list[Line], body_size: float) -> list[Paragraph]:
    """In reading order. Small print, such as a footnote, follows a paragraph that it interrupts."""
    layout = _Layout(lines, body_size)
    paragraphs: list[Paragraph] = []
    last_in_body: list[Paragraph] = []
    for line in lines:
        if count := _cell_before(line, paragraphs):
            cell = [earlier for paragraph in paragraphs[-count:] for earlier in paragraph.lines]
            paragraphs[-count:] = last_in_body = [Paragraph([*cell, line], "row")]
            continue
        for paragraph in [*paragraphs[-1:], *last_in_body]:
            if layout.continues(paragraph, line):
                paragraph.lines.append(line)
                break
        else:
            paragraphs.append(Paragraph([line], layout.kind_opened_by(line)))
            if not _is_small_print(line, body_size):
                last_in_body = paragraphs[-1:]
    return paragraphs


class _Layout:
    def __init__(self, lines: list[Line], body_size: float) -> None:
        pages = [list(page) for _, page in groupby(lines, key=lambda line: line.page)]
        self._footnotes = {line for line in lines if line.opens_footnote}
        if len(self._footnotes) < 3:  # Guess only where marks cannot be told, as in a scan.
            self._footnotes.update(*(_footnote_openings(page, body_size) for page in pages))
        self._body_size = body_size
        self._contents = _contents_entries(lines)
        self._leading = _usual_leading(lines)
        self._room = {line: _room_after(at, page) for page in pages for at, line in enumerate(page)}

    def kind_opened_by(self, line: Line) -> BlockKind:
        if line in self._footnotes:
            return "footnote"
        if line in self._contents or line.has_cells:
            return "row"
        return "item" if opens_item(line.text) else "paragraph"

    def continues(self, paragraph: Paragraph, line: Line) -> bool:
        previous = paragraph.lines[-1]
        if previous in self._contents or line.has_cells or BULLET.match(line.text):
            return False
        if line.opens_footnote or line.sideways != previous.sideways:
            return False
        if self._has_own_label(paragraph, line) or self._changes_style(paragraph, line):
            return False
        if paragraph.kind == "row" and _is_in_last_cell(paragraph, line):
            return True
        if self._wraps_large_type(previous, line):
            return True
        if paragraph.kind == "footnote" and line.left > previous.right:
            return line.page == previous.page and _runs_on(previous, line)
        if line.page != previous.page or previous.top - line.top > 8 * line.size:
            overleaf = line.page - previous.page <= 1 and paragraph.kind != "row"
            return overleaf and self._is_mid_sentence(previous, line)
        if not self._is_straight_below(previous, line):
            return False
        indented = line.left - previous.left > 0.7 * line.size and len(paragraph.lines) > 1
        indented = indented and not RIGHT_TO_LEFT.search(line.text)
        return self._is_mid_sentence(previous, line) or (
            self._is_full(previous, line) and not indented
        )

    def _has_own_label(self, paragraph: Paragraph, line: Line) -> bool:
        """Wrapping can also put "(a)" or "4.2" at the start of a line, in mid-sentence."""
        first, previous = paragraph.lines[0], paragraph.lines[-1]
        if not (ENUMERATOR.match(line.text) or section_depth(line.text) or line in self._footnotes):
            return False
        next_in_list = paragraph.kind == "item" and line.left <= first.left + 1
        return next_in_list or line.bold or not self._is_mid_sentence(previous, line)

    def _changes_style(self, paragraph: Paragraph, line: Line) -> bool:
        previous = paragraph.lines[-1]
        if abs(line.size - previous.size) > 0.12 * line.size:
            return True
        if line.bold == previous.bold or _runs_on(previous, line):
            return False
        after_title = all(earlier.bold for earlier in reversed(paragraph.lines))
        return after_title or not self._is_mid_sentence(previous, line)

    def _wraps_large_type(self, above: Line, line: Line) -> bool:
        """A title is often broken by hand, so its lines need not be full."""
        is_large = line.size == above.size > 1.14 * self._body_size
        is_close = line.page == above.page and 0 < line.bottom - above.bottom < 1.3 * line.size
        return is_large and is_close and not (above.has_cells or _CLAUSE_END.search(above.text))

    def _is_straight_below(self, above: Line, line: Line) -> bool:
        step = line.bottom - above.bottom
        same_column = line.left <= above.right and above.left <= line.right
        return same_column and 0 <= step <= 1.2 * self._leading * line.size

    def _is_mid_sentence(self, line: Line, following: Line) -> bool:
        return _runs_on(line, following) or (
            self._is_full(line, following) and not _CLAUSE_END.search(line.text)
        )

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the line ended because the next word did not fit."""
        first_word = following.text.split()[0]
        needed = (following.right - following.left) * (len(first_word) + 1) / len(following.text)
        is_long = line.right - line.left > 12 * line.size
        return is_long and self._room[line] < needed + 2 * line.size


def _cell_before(line: Line, paragraphs: list[Paragraph]) -> int:
    """How many paragraphs form a wrapped cell, if this line goes back to the top of its row."""
    if not paragraphs or line.left <= paragraphs[-1].lines[-1].right:
        return 0
    cell: list[Line] = []
    for count, paragraph in enumerate(reversed(paragraphs[-3:]), start=1):
        cell = [*paragraph.lines, *cell]
        is_narrow = all(part.right - part.left < 13 * part.size for part in paragraph.lines)
        fits = paragraph.kind == "row" or (paragraph.kind == "paragraph" and is_narrow)
        if not fits or cell[0].page != line.page or len(cell) > _MAX_CELL_LINES:
            break
        if len(cell) > 1 and abs(line.top - cell[0].top) < 0.4 * line.size:
            return count
    return 0


def _is_in_last_cell(row: Paragraph, line: Line) -> bool:
    """Close beneath a row, with its first column empty."""
    first, previous = row.lines[0], row.lines[-1]
    is_close = line.page == previous.page and 0 < line.bottom - previous.bottom < 2.4 * line.size
    return is_close and first.left + 4 * line.size < line.left < max(c.right for c in row.lines)


def _runs_on(line: Line, following: Line) -> bool:
    unfinished = following.text[0].islower() and not _CLAUSE_END.search(line.text)
    return unfinished or ends_mid_word(line.text, following.text)


def _room_after(index: int, page: list[Line]) -> float:
    """The unused width of a line's column, as far as its neighbours show it."""
    line = page[index]
    nearby = page[max(0, index - _NEARBY) : index + _NEARBY + 1]
    column = [near for near in nearby if near.left <= line.right and near.size == line.size]
    return max((near.right for near in column), default=line.right) - line.right


def _usual_leading(lines: list[Line]) -> float:
    """The distance between the lines of one sentence, as a multiple of the font size."""
    steps = Counter(
        round((line.bottom - above.bottom) / line.size, 1)
        for above, line in pairwise(lines)
        if line.text[0].islower() and 0 < line.bottom - above.bottom < 3 * line.size
    )
    return max(1.2, max(steps, key=steps.__getitem__, default=1.4))


def _contents_entries(lines: list[Line]) -> set[Line]:
    """Lines that end in a page number, after a row of dots or among numbered others like them."""
    entries = {line for line in lines if _DOT_LEADER.search(line.text)}
    for trio in zip(lines, lines[1:], lines[2:], strict=False):
        if all(section_depth(line.text) and _PAGE_REFERENCE.search(line.text) for line in trio):
            entries.update(trio)
    return entries


def _footnote_openings(page: list[Line], body_size: float) -> list[Line]:
    """Small print that opens with a mark, low on the page, with no body text beneath it."""
    body = [line for line in page if not _is_small_print(line, body_size)]
    return [
        line
        for line in page
        if _is_small_print(line, body_size)
        and line.top > line.page_height / 2
        and _FOOTNOTE_MARK.match(line.text)
        and not line.has_cells
        and not any(b.top > line.top and b.left < line.right and line.left < b.right for b in body)
    ]


def _is_small_print(line: Line, body_size: float) -> bool:
    return line.size < 0.92 * body_size
