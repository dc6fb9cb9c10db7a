"""Which paragraphs are headings, and how deep headings and list items lie."""

import re
from collections import defaultdict
from itertools import groupby, pairwise

from spans.extraction.labels import BULLET, is_numbered_title, section_depth
from spans.extraction.pdf.lines import Line
from spans.extraction.pdf.paragraphs import Paragraph

_MAX_HEADING_LENGTH = 200
_MAX_LEVEL = 6
_ATTACHMENT = re.compile(r"(?i:annex|appendix|attachment|exhibit|schedule) [A-Z\d]{1,4}\b")

Style = tuple[int, bool]


def mark_outline(paragraphs: list[Paragraph], body_size: float) -> None:
    """Set the kind and level of headings, the level of list items, and tables' header rows."""
    lines = [line for paragraph in paragraphs for line in paragraph.lines]
    bold_is_rare = sum(line.bold for line in lines) < 0.7 * len(lines)
    headings = [
        paragraph
        for index, paragraph in enumerate(paragraphs)
        if _looks_like_heading(paragraph, body_size, bold_is_rare)
        and not _is_cell(paragraph, paragraphs[max(0, index - 1) : index + 2])
    ]
    headings += [p for p, following in pairwise(paragraphs) if _is_italic_heading(p, following)]
    levels = _levels_by_style(headings)
    for heading in headings:
        heading.kind = "heading"
        heading.level = _declared_level(heading.text) or levels[_style(heading)]
    _nest_items(paragraphs)
    _mark_header_rows(paragraphs)


def _looks_like_heading(paragraph: Paragraph, body_size: float, bold_is_rare: bool) -> bool:
    text, size = paragraph.text, paragraph.lines[0].size
    if paragraph.kind not in ("paragraph", "item") or BULLET.match(text) or text[0].islower():
        return False
    if len(text) > _MAX_HEADING_LENGTH or sum(map(str.isalpha, text)) < 2:
        return False
    if text.endswith((".", ",", ";")) and len(text.split()) > 6:
        return False
    if size > 1.14 * body_size:
        return not text.endswith((".", ",", ";")) or section_depth(text) > 0
    if size < 0.9 * body_size:
        return False
    if bold_is_rare and all(line.bold for line in paragraph.lines):
        return section_depth(text) > 0 or not text.endswith((".", ",", ";", ":"))
    return is_numbered_title(text) and (section_depth(text) > 1 or text.isupper())


def _is_italic_heading(paragraph: Paragraph, following: Paragraph) -> bool:
    """A few capitalised words in italics, directly above a paragraph that is not."""
    line, body = paragraph.lines[0], following.lines[0]
    if not line.italic or body.italic or len(paragraph.lines) > 1 or len(following.lines) < 2:
        return False
    words = line.text.split()
    return (
        paragraph.kind == following.kind == "paragraph"
        and len(words) <= 8
        and line.text[0].isupper()
        and line.text[-1].isalpha()
        and all(word[0].isupper() for word in words if len(word) > 4)
        and line.size >= body.size
        and 0 < body.top - line.top < 2.5 * line.size
    )


def _mark_header_rows(paragraphs: list[Paragraph]) -> None:
    for is_table, group in groupby(paragraphs, key=lambda paragraph: paragraph.kind == "row"):
        rows = list(group)
        if is_table and len(rows) > 1 and _is_header(rows[0], rows[1]):
            for row in rows:  # It may be repeated on each page.
                if row.text == rows[0].text:
                    row.kind = "header_row"


def _is_header(row: Paragraph, following: Paragraph) -> bool:
    """Bold above a row that is not. The first entry of a table of contents ends in a page."""
    is_bold = all(line.bold for line in row.lines) and not following.lines[0].bold
    return is_bold and (row.lines[0].has_cells or len(row.lines) > 1) and "..." not in row.text


def _is_cell(paragraph: Paragraph, neighbours: list[Paragraph]) -> bool:
    """A heading has its row to itself. Bold text beside other text labels a table or a form."""
    return any(
        _side_by_side(line, other)
        for neighbour in neighbours
        if neighbour is not paragraph
        for other in (neighbour.lines[0], neighbour.lines[-1])
        for line in paragraph.lines
        if len(neighbour.lines) < 8
    )


def _side_by_side(a: Line, b: Line) -> bool:
    return a.page == b.page and min(a.bottom, b.bottom) - max(a.top, b.top) > 0.3 * a.size


def _declared_level(heading: str) -> int:
    return 1 if _ATTACHMENT.match(heading) else section_depth(heading)


def _style(heading: Paragraph) -> Style:
    return round(heading.lines[0].size), heading.lines[0].bold


def _levels_by_style(headings: list[Paragraph]) -> dict[Style, int]:
    """A style ranks as its numbered headings do, or else one below the next larger style."""
    depths: dict[Style, set[int]] = defaultdict(set)
    for heading in headings:
        depths[_style(heading)].add(section_depth(heading.text))
    levels = {}
    level = 0
    for style in sorted(depths, reverse=True):
        numbered = depths[style] - {0}
        # Among subsections of its own style, an unnumbered heading must not close any of them.
        level = (max(numbered) + (max(numbered) > 1)) if numbered else level + 1
        levels[style] = min(level, _MAX_LEVEL)
    return levels


def _nest_items(paragraphs: list[Paragraph]) -> None:
    indents: list[float] = []
    for paragraph in paragraphs:
        line = paragraph.lines[0]
        if paragraph.kind == "item":
            # An indent much further left than this one is in another column.
            outer = [x for x in indents if 0.5 * line.size < line.left - x < 12 * line.size]
            indents = [*outer, line.left]
            paragraph.level = len(indents)
        elif paragraph.kind != "footnote":
            indents = []
