"""The shape of a table: its columns, its header rows, and whether it is only a frame."""

from itertools import accumulate, takewhile
from typing import NamedTuple

from spans.extraction.docx.nodes import Node, contents, integer, is_on, value, words
from spans.extraction.docx.runs import Text, all_bold, inlines
from spans.extraction.docx.styles import Styles

_NO_FILL = (None, "auto", "FFFFFF", "ffffff")


class Cell(NamedTuple):
    node: Node
    column: int


def rows_of(table: Node) -> list[Node]:
    return [row for row in contents(table) if row.tag == "tr"]


def cells_of(row: Node) -> list[Cell]:
    """Each with the line of the table's grid at which it starts."""
    nodes = [node for node in contents(row) if node.tag == "tc"]
    widths = (max(1, integer(value(node, "tcPr/gridSpan"), 1)) for node in nodes)
    starts = accumulate(widths, initial=integer(value(row, "trPr/gridBefore"), 0))
    return list(map(Cell, nodes, starts))


def is_layout(rows: list[Node], styles: Styles) -> bool:
    """Whether the table only frames ordinary blocks."""
    if all(len(cells_of(row)) < 2 for row in rows):
        return True
    cells = (cell.node for row in rows for cell in cells_of(row))
    return not any(map(_repeats_as_header, rows)) and any(_holds_section(c, styles) for c in cells)


def count_header_rows(table: Node, rows: list[Node], styles: Styles) -> int:
    marked = len(list(takewhile(_repeats_as_header, rows)))
    if len(rows) < 2:
        return 0
    if marked:
        return marked if marked <= len(rows) / 2 else 1  # Marking the whole table is a common slip.
    style = value(table, "tblPr/tblStyle")
    is_styled = styles.inherited(style, "tblStylePr[@type='firstRow']") is not None
    if is_styled and table.find("tblPr/tblLook[@firstRow='0']") is None:
        return 1
    return int(_stands_out(rows[0], styles) and not all(_stands_out(r, styles) for r in rows))


def _repeats_as_header(row: Node) -> bool:
    return is_on(value(row, "trPr/tblHeader"))


def _holds_section(cell: Node, styles: Styles) -> bool:
    blocks = [node for node in contents(cell) if node.tag in ("p", "tbl") and words(node)]
    return len(blocks) > 1 and any(map(styles.heading_level, blocks))


def _stands_out(row: Node, styles: Styles) -> bool:
    cells = [cell.node for cell in cells_of(row) if words(cell.node)]
    return bool(cells) and all(_is_shaded(cell) or _is_bold(cell, styles) for cell in cells)


def _is_shaded(cell: Node) -> bool:
    return any(shade.get("fill") not in _NO_FILL for shade in cell.findall("tcPr/shd"))


def _is_bold(cell: Node, styles: Styles) -> bool:
    parts = (part for node in contents(cell) if node.tag == "p" for part in inlines(node, styles))
    return all_bold([part for part in parts if isinstance(part, Text)])
