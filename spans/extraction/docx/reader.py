"""What each part of a Word document contributes to the text."""

from bisect import bisect_left
from itertools import pairwise

from spans.extraction.docx import grids
from spans.extraction.docx.nodes import Node, contents, is_deleted, is_on, value, words
from spans.extraction.docx.notes import Notes
from spans.extraction.docx.numbering import Label, Numbering
from spans.extraction.docx.outline import Outline
from spans.extraction.docx.package import Package
from spans.extraction.docx.runs import Inline, LeftOut, NoteMark, Text, TextBox, inlines
from spans.extraction.docx.styles import Styles
from spans.extraction.docx.titles import SizedLine
from spans.extraction.result import Unreadable
from spans.extraction.tables import Table
from spans.extraction.writer import Writer

_BLOCKS = ("p", "tbl", "altChunk")
_CONTENTS_STYLES = ("toc ", "table of figures")


class DocxReader:
    def __init__(self, package: Package, writer: Writer) -> None:
        self.title = ""
        self.lines: list[SizedLine] = []
        self._writer = writer
        self._body = next(n for n in contents(package.document) if n.tag == "body")
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self._notes = Notes(package.footnotes, package.endnotes)
        self._outline = Outline(self._body, self._styles)
        self._note_label = ""  # Waits for the first words of its note.
        self._in_notes = False

    def read(self) -> None:
        self._read_blocks(self._body)
        self._in_notes = True
        for label, note in self._notes.cited():
            self._note_label = label
            self._read_blocks(note)
        for note in self._notes.uncited():
            self._set_aside("deleted", note)

    def _read_blocks(self, parent: Node) -> None:
        blocks = [node for node in contents(parent) if node.tag in _BLOCKS]
        carried: list[Inline] = []
        for node, following in pairwise([*blocks, Node("")]):
            if node.tag == "altChunk":
                raise Unreadable(
                    "Part of the text is in an embedded file. Open it in Word and save it again."
                )
            if node.tag == "tbl":
                self._read_table(node)
                continue
            carried += inlines(node, self._styles)
            if not (is_deleted(node) and following.tag == "p"):
                self._read_paragraph(node, carried)
                carried = []

    def _read_paragraph(self, paragraph: Node, parts: list[Inline]) -> None:
        name = self._styles.name(paragraph)
        if name.startswith(_CONTENTS_STYLES):
            self._set_aside("navigation", paragraph)
            return
        texts = [part for part in parts if isinstance(part, Text)]
        line = "".join(part.text for part in texts).strip()
        is_gone = is_deleted(paragraph) or is_on(value(paragraph, "pPr/rPr/vanish"))
        label = None if is_gone and not line else self._numbering.count(paragraph)
        if name == "title" and not self.title:
            self.title = line
        if line and not self._in_notes:
            size = min(part.size for part in texts if part.text.strip())
            self.lines.append(SizedLine(f"{label.text} {line}" if label else line, size))
        self._begin(paragraph, texts, label)
        if line:
            for mark in (self._note_label, label.text if label else ""):
                self._writer.write(f"{mark} ", paragraph.start, paragraph.start)
            self._note_label = ""
        for part in parts:
            self._write(part)
        for part in parts:
            if isinstance(part, TextBox):
                self._read_blocks(part.node)

    def _begin(self, paragraph: Node, texts: list[Text], label: Label | None) -> None:
        if self._writer.in_row:
            self._writer.separate()
        elif self._in_notes:
            self._writer.begin("footnote")
        else:
            self._writer.begin(*self._outline.classify(paragraph, texts, label))

    def _write(self, part: Inline) -> None:
        writer = self._writer
        match part:
            case Text(text, node):
                writer.superscript = part.superscript
                writer.write(text, node.start, node.end)
                writer.superscript = False
            case NoteMark(node):
                writer.write(self._notes.cite(node), node.start, node.end)
            case LeftOut(kind, text):
                writer.set_aside(kind, text)

    def _read_table(self, node: Node) -> None:
        rows = grids.rows_of(node)
        kept = [row for row in rows if not is_deleted(row)]
        is_grid = not self._writer.in_row and not grids.is_layout(kept, self._styles)
        headers = set(kept[: grids.count_header_rows(node, kept, self._styles)])
        # Dragging a border adds lines to the grid; only those where a cell starts make columns.
        columns = sorted({cell.column for row in kept for cell in grids.cells_of(row)})
        table = Table(self._writer)
        for row in rows:
            if is_deleted(row):
                self._set_aside("deleted", row)
            elif is_grid:
                table.begin_row(header=row in headers)
                self._read_cells(table, grids.cells_of(row), columns)
                table.end_row()
            else:
                for cell in grids.cells_of(row):
                    self._read_blocks(cell.node)

    def _read_cells(self, table: Table, cells: list[grids.Cell], columns: list[int]) -> None:
        starts = [bisect_left(columns, cell.column) for cell in cells]
        if starts and starts[0]:
            table.begin_cell(columns=starts[0])
        for cell, (start, end) in zip(cells, pairwise([*starts, len(columns)]), strict=True):
            if is_deleted(cell.node):
                self._set_aside("deleted", cell.node)
                continue
            if value(cell.node, "tcPr/vMerge") in ("", "continue"):
                table.continue_cell_above()
            else:
                table.begin_cell(columns=end - start)
            self._read_blocks(cell.node)

    def _set_aside(self, kind: str, node: Node) -> None:
        if text := words(node):
            self._writer.set_aside(kind, text)
