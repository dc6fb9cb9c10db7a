"""What HTML contributes to the text, as a page of its own or inside Markdown."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from spans.extraction import numerals
from spans.extraction.html.elements import BLOCKS, CELLS, HEADINGS, LISTS, VOID, OpenElements
from spans.extraction.html.tokens import Token, html_tokens
from spans.extraction.html.unseen import unseen_as
from spans.extraction.lists import Lists
from spans.extraction.tables import Table
from spans.extraction.writer import SourceWriter

_WORDS_OR_SPACE = re.compile(r"\S+(?: \S+)*|(?P<space>\s+)")
_EMPTY_CELL = re.compile(r"(?>(?:\s|&nbsp;)*)</?t[dhr]\b", re.IGNORECASE)  # As in a corner.
_MARK_NUMBER = re.compile(r"\s*(\d{1,3})\s*")
# A mark that the page itself puts in brackets needs no more.
_LINK_END = re.compile(r"(?:\s*</(?!a>)\w+>)*\s*</a>(?!\s*[\])])", re.IGNORECASE)
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
_NUMERALS: dict[str, numerals.Numerals | None] = {
    "none": None,
    **dict.fromkeys(["a", "lower-alpha", "lower-latin"], numerals.letters),
    **dict.fromkeys(["A", "upper-alpha", "upper-latin"], numerals.upper(numerals.letters)),
    **dict.fromkeys(["i", "lower-roman"], numerals.roman),
    **dict.fromkeys(["I", "upper-roman"], numerals.upper(numerals.roman)),
}


@dataclass(frozen=True)
class Context:
    """What is known of elements beyond their start tags, by the offset of that tag."""

    unseen: Mapping[int, str] = field(default_factory=dict)
    layout_tables: Container[int] = ()
    notes: Container[int] = ()
    list_lengths: Mapping[int, int] = field(default_factory=dict)
    list_styles: Mapping[int, str] = field(default_factory=dict)


class HtmlReader:
    def __init__(self, writer: SourceWriter, lists: Lists, context: Context | None = None) -> None:
        self._writer = writer
        self._lists = lists
        self._context = context or Context()
        self._open = OpenElements()
        self._hidden_depth = 0
        # None for a table that only arranges the page, or that lies in a cell of another.
        self._tables: list[Table | None] = []
        self._row_depth: int | None = None
        self._note_depth: int | None = None
        self._runs_before_note = 0
        self._runs_before_link: int | None = None  # Inside a link to a place in a page.
        self._after_break = False

    @property
    def in_row(self) -> bool:
        return self._row_depth is not None

    def read(self, fragment: str, offset: int = 0) -> None:
        for token in html_tokens(fragment, offset):
            match token.kind:
                case "open":
                    self._read_start_tag(token)
                case "close":
                    self._read_end_tag(token)
                case "comment":
                    self._writer.leave_out("comment", token.start, token.end)
                case "entity":
                    self._writer.write(token.text, token.start, token.end)
                case "text" if not self._writer.hidden_as:
                    self._read_text(fragment[token.start - offset : token.end - offset], token)
            if token.kind != "text" or token.text.strip():
                self._after_break = token.tag == "br"

    def stop_hiding(self, at: int) -> None:
        if self._writer.hidden_as:
            self._close_to(self._hidden_depth, at, at)

    def _read_text(self, text: str, token: Token) -> None:
        if self._writer.kind == "code":
            self._writer.copy(token.start, token.end)
            return
        if (number := _MARK_NUMBER.fullmatch(text)) and self._is_note_mark(token):
            start, end = (token.start + at for at in number.span(1))
            self._writer.write(text.replace(number[1], f"[{number[1]}]"), start, end)
            return
        for part in _WORDS_OR_SPACE.finditer(text):
            if part["space"]:
                self._writer.separate()
            else:
                self._writer.copy(token.start + part.start(), token.start + part.end())

    def _is_note_mark(self, token: Token) -> bool:
        """Raised, and the whole text of a link. A note's own number only leads back."""
        runs = len(self._writer.runs)
        opens_note = self._note_depth is not None and runs == self._runs_before_note
        is_link = runs == self._runs_before_link and _LINK_END.match(self._writer.source, token.end)
        return self._writer.superscript and bool(is_link) and not opens_note

    def _read_start_tag(self, token: Token) -> None:
        writer, tag = self._writer, token.tag
        self._close_to(self._open.depth_before(tag), token.start, token.start)
        depth = len(self._open)
        self._open.push(tag)
        if not writer.hidden_as:
            kind = unseen_as(token) or self._context.unseen.get(token.start)
            if kind and tag not in ("br", "wbr"):
                writer.hide_from(token.start, kind)
                self._hidden_depth = depth
                writer.separate(" " if tag in BLOCKS else "")
            else:
                self._begin(token, depth)
        if tag in VOID or (token.self_closing and tag not in BLOCKS):
            self._close_to(depth, token.end, token.end)

    def _read_end_tag(self, token: Token) -> None:
        depth = self._open.depth_after(token.tag)
        if depth < len(self._open):
            self._close_to(depth, token.start, token.end)
        elif token.tag in ("p", "br") and not self._writer.hidden_as:
            self._writer.separate()  # Browsers supply the start tag.

    def _close_to(self, depth: int, tag_start: int, tag_end: int) -> None:
        """End the innermost elements, the last by its own tag, until this many are open."""
        for tag in self._open.pop_to(depth):
            if not self._writer.hidden_as:
                self._end(tag)
            elif len(self._open) == self._hidden_depth:
                self._writer.show_from(tag_end if len(self._open) == depth else tag_start)

    def _begin(self, token: Token, depth: int) -> None:
        writer, tag = self._writer, token.tag
        table = self._tables[-1] if self._tables else None
        if token.start in self._context.notes and self._note_depth is None and not self.in_row:
            self._note_depth, self._runs_before_note = depth, len(writer.runs)
            writer.set_in_note(True)
        if tag == "sup":
            writer.superscript = True
        elif tag == "a" and "#" in token.attributes.get("href", ""):
            self._runs_before_link = len(writer.runs)
        elif tag == "table":
            is_grid = not self.in_row and token.start not in self._context.layout_tables
            self._tables.append(Table(writer) if is_grid else None)
            self._end_block()
        elif table and (tag == "tr" or tag in CELLS):
            self._begin_table_part(table, token, depth)
        elif tag in LISTS:
            self._open_list(token)
        elif tag in ("li", "dd") or (tag == "dt" and not self._lists.numbered):
            self._begin_item(token)
        elif tag == "br":
            self._break_line()
        elif tag in BLOCKS:
            self._begin_block(tag)

    def _end(self, tag: str) -> None:
        if tag == "sup":
            self._writer.superscript = False
        elif tag == "a":
            self._runs_before_link = None
        if self._row_depth is not None and len(self._open) <= self._row_depth:
            self._row_depth = None
            if table := self._tables[-1]:
                table.end_row()
        if tag == "table":
            self._tables.pop()
        if tag in LISTS or tag == "dd":
            self._lists.close()
        if self._note_depth is not None:
            self._end_in_note(tag)
        if tag in BLOCKS:
            self._end_block()

    def _end_in_note(self, tag: str) -> None:
        if len(self._open) == self._note_depth:
            self._note_depth = None
            self._writer.set_in_note(False)
        elif tag in ("a", "sup") and len(self._writer.runs) == self._runs_before_note + 1:
            self._writer.separate()  # Or note 1, "30 days", would read as "130 days".

    def _begin_table_part(self, table: Table, token: Token, depth: int) -> None:
        if not self.in_row:
            table.begin_row(header=True)
            # A row that lacks its <tr> lasts until the element around its cells ends.
            self._row_depth = depth if token.tag == "tr" else depth - 1
        if token.tag in CELLS:
            table.begin_cell(token.integer("colspan") or 1, token.integer("rowspan") or 1)
            is_data = token.tag == "td" and "thead" not in self._open
            if is_data and not _EMPTY_CELL.match(self._writer.source, token.end):
                self._writer.reclassify("row")

    def _open_list(self, token: Token) -> None:
        self._end_block()
        if token.tag != "ol":
            self._lists.open()
            return
        inline_style = _LIST_STYLE.search(token.attributes.get("style", ""))
        style = inline_style[1] if inline_style else self._context.list_styles.get(token.start)
        first = token.integer("start")
        self._lists.open(
            _NUMERALS.get(style or token.attributes.get("type", ""), str),
            self._context.list_lengths.get(token.start, 1) if first is None else first,
            -1 if "reversed" in token.attributes else 1,
        )

    def _begin_item(self, token: Token) -> None:
        if token.tag == "dd":
            self._lists.open()  # A definition is an item under its term.
        self._lists.begin_item(token.start, token.end, number=token.integer("value"))

    def _begin_block(self, tag: str) -> None:
        writer = self._writer
        if self.in_row:
            writer.separate()
        elif tag in HEADINGS:
            start = writer.reclassify if self._lists.awaiting_words else writer.begin
            start("heading", HEADINGS[tag])
        elif tag == "pre":
            writer.begin("code", self._lists.depth)
        elif self._lists.awaiting_words or writer.kind == "heading":
            writer.separate()
        else:
            writer.begin("paragraph", self._lists.depth)

    def _break_line(self) -> None:
        if self._after_break and self._writer.kind == "paragraph":
            self._writer.begin("paragraph", self._lists.depth)
        self._writer.separate("\n")

    def _end_block(self) -> None:
        in_heading = self._writer.kind == "heading" and any(h in self._open for h in HEADINGS)
        if self.in_row or in_heading:
            self._writer.separate()
        else:
            self._writer.begin("paragraph", self._lists.depth)
