"""Which lines belong together."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

from spans.extraction.labels import BULLET, ENUMERATOR, SECTION_NUMBER, opens_item, section_depth
from spans.extraction.pdf.reading import Line
from spans.extraction.result import BlockKind

_CLAUSE_END = re.compile(r"(?:[.:;!?。؟][\"”’)]?\d{0,2}|[;,] (?:and|or))$")
_FOOTNOTE_MARK = re.compile(r"\d{1,3}(?![\d.,)])|[*†‡]")
_PAGE_REFERENCE = re.compile(r"[^\W\d].*[ .]\d{1,4}$")
_DOT_LEADER = re.compile(r"(?:\. ?){5}\w{1,5}$")
_NEARBY = 4


@dataclass(eq=False)
class Paragraph:
    lines: list[Line]
    kind: BlockKind
    level: int = 0

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    """In reading order. Footnotes follow the paragraph that they would have interrupted."""
    layout = _Layout(lines)
    paragraphs: list[Paragraph] = []
    latest: dict[bool, Paragraph] = {}
    for line in lines:
        is_footnote = line in layout.footnotes
        current = latest.get(is_footnote)
        if current and layout.continues(current, line):
            current.lines.append(line)
        else:
            latest[is_footnote] = Paragraph([line], layout.kind_opened_by(line))
            paragraphs.append(latest[is_footnote])
    return paragraphs


class _Layout:
    def __init__(self, lines: list[Line]) -> None:
        pages = [list(page) for _, page in groupby(lines, key=lambda line: line.page)]
        size = body_size(lines)
        self.footnotes = {line for page in pages for line in _footnotes(page, size)}
        self._contents = _contents_entries(lines)
        self._leading = _usual_leading(lines)
        self._room = {line: _room_after(at, page) for page in pages for at, line in enumerate(page)}

    def kind_opened_by(self, line: Line) -> BlockKind:
        if line in self.footnotes:
            return "footnote"
        if line in self._contents or _has_cells(line):
            return "row"
        return "item" if opens_item(line.text) else "paragraph"

    def continues(self, paragraph: Paragraph, line: Line) -> bool:
        previous = paragraph.lines[-1]
        if previous in self._contents or _has_cells(line) or BULLET.match(line.text):
            return False
        if abs(line.size - previous.size) > 0.12 * line.size:
            return False
        finished = bool(_CLAUSE_END.search(previous.text))
        wrapped = self._is_full(previous, line)
        if ENUMERATOR.match(line.text) or section_depth(line.text) or line in self.footnotes:
            labelled = line not in self.footnotes or _FOOTNOTE_MARK.match(line.text)
            next_item = paragraph.kind == "item" and line.left <= paragraph.lines[0].left + 1
            if labelled and (finished or not wrapped or next_item or line.bold > previous.bold):
                return False
        runs_on = not finished and (line.text[0].islower() or previous.text.endswith("-"))
        if line.bold != previous.bold and not runs_on:
            is_title = all(earlier.bold for earlier in paragraph.lines)
            if is_title or finished or not wrapped:
                return False
        if line.page != previous.page or line.bottom < previous.top:
            new_column = line.page != previous.page or previous.top - line.top > 8 * line.size
            flows = runs_on or (wrapped and not finished)
            return flows and new_column and paragraph.kind != "row"
        if line.bottom - previous.bottom > 1.2 * self._leading * line.size:
            return False
        if line.left > previous.right or line.right < previous.left:
            return False
        indented = line.left - previous.left > 0.7 * line.size and len(paragraph.lines) > 1
        return runs_on or (wrapped and not (finished and indented))

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the line ended because the next word did not fit."""
        first_word = following.text.split()[0]
        needed = (following.right - following.left) * (len(first_word) + 1) / len(following.text)
        is_long = line.right - line.left > 12 * line.size
        return is_long and self._room[line] < needed + 2 * line.size


def _room_after(index: int, page: list[Line]) -> float:
    """The unused width of a line's column, as far as its neighbours show it."""
    line = page[index]
    nearby = page[max(0, index - _NEARBY) : index + _NEARBY + 1]
    column = [near for near in nearby if near.left <= line.right and near.size == line.size]
    return max((near.right for near in column if near.left < line.right), default=0) - line.right


def _usual_leading(lines: list[Line]) -> float:
    """The distance between the lines of one sentence, as a multiple of the font size."""
    steps = Counter(
        round((line.bottom - above.bottom) / line.size, 1)
        for above, line in pairwise(lines)
        if line.text[0].islower() and 0 < line.bottom - above.bottom < 3 * line.size
    )
    return max(1.2, max(steps, key=steps.__getitem__, default=1.4))


def _has_cells(line: Line) -> bool:
    labelled = opens_item(line.text) or SECTION_NUMBER.match(line.text)
    gaps = line.gaps[1:] if labelled else line.gaps
    # Justified text can be as loose as a table, but evenly so.
    justified = len(gaps) > 1 and line.text[0].islower() and max(gaps) < 1.3 * min(gaps)
    return max(gaps, default=0) > 1.8 * line.size and not justified


def _contents_entries(lines: list[Line]) -> set[Line]:
    """Lines that end in a page number, set off by dots or, among others like it, by a gap."""
    entries = {line for line in lines if _DOT_LEADER.search(line.text)}
    for trio in zip(lines, lines[1:], lines[2:], strict=False):
        if all(section_depth(line.text) and _PAGE_REFERENCE.search(line.text) for line in trio):
            entries.update(trio)
    return entries


def _footnotes(page: list[Line], size: float) -> list[Line]:
    """The small print that closes a page, from its first footnote mark on."""
    first = len(page)
    for index in reversed(range(1, len(page))):
        line = page[index]
        if line.size > 0.92 * size or line.top < page[0].page_height / 2:
            break
        if _FOOTNOTE_MARK.match(line.text) and not _has_cells(line):
            first = index
    return page[first:]
