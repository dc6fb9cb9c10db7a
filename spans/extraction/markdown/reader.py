"""What each Markdown construct contributes to the text."""

import re

from spans.extraction.html.reader import HtmlReader
from spans.extraction.lists import Lists
from spans.extraction.markdown.events import Event, events
from spans.extraction.tables import Table
from spans.extraction.writer import SourceWriter

_ITEM_NUMBER = re.compile(r"\d+([.)])")


class MarkdownReader:
    def __init__(self, writer: SourceWriter) -> None:
        self._writer = writer
        self._lists = Lists(writer)
        self._html = HtmlReader(writer, self._lists)
        self._html_lines: list[Event] = []
        self._table = Table(writer)
        self._hiding_inline = False
        self._left_out_until = 0

    def read(self, start: int) -> None:
        for event in events(self._writer.source, start):
            if event.start >= self._left_out_until or event.end > self._left_out_until:
                self._read_structure(event)
                self._read_inline(event)

    def _read_structure(self, event: Event) -> None:
        writer = self._writer
        match event.name:
            case "Start Heading":
                writer.begin("heading", int(event.detail["level"].removeprefix("H")))
            case "Start CodeBlock":
                writer.begin("code", self._lists.depth)
            case "Start List" if event.detail is None:
                self._lists.open()
            case "Start List":
                self._lists.open(str, first=event.detail)
            case "End List":
                self._lists.close()
                self._end_block(event.end)
            case "Start Item":
                self._begin_item(event)
            case "Start TableHead" | "Start TableRow":
                self._table.begin_row(header=event.name == "Start TableHead")
            case "Start TableCell":
                self._table.begin_cell()
            case "Start FootnoteDefinition":
                writer.set_in_note(True)
                label_end = writer.source.find("]:", event.start) + 2
                writer.write(f"[{event.detail}]", event.start, label_end)
                writer.separate()
            case "End FootnoteDefinition":
                self._end_block(event.end)
                writer.set_in_note(False)
            case "Html":
                self._html_lines.append(event)
            case "End HtmlBlock":
                self._read_html_block()
            case "End Paragraph" if self._html.in_row:
                writer.separate()
            case "End Paragraph" | "End Heading" | "End CodeBlock" | "End Item" | "End Table":
                self._end_block(event.end)
            case "Start BlockQuote" | "Rule":
                self._end_block(event.start)

    def _read_inline(self, event: Event) -> None:
        writer = self._writer
        match event.name:
            case "Verbatim":
                writer.copy(event.start, event.end)
            case "Text" | "Code":
                writer.write(event.detail, event.start, event.end)
            case "SoftBreak" | "HardBreak":
                writer.separate()
            case "FootnoteReference":
                writer.write(f"[{event.detail}]", event.start, event.end)
            case "InlineHtml":
                self._read_inline_html(event)
            case "End Link":
                writer.leave_out_up_to("link_target", event.end)
            case "Start Strikethrough" | "Start Image":
                kind = "image" if event.name == "Start Image" else "deleted"
                writer.leave_out(kind, event.start, event.end)
                self._left_out_until = event.end

    def _begin_item(self, item: Event) -> None:
        source = self._writer.source
        if self._lists.numbered and (number := _ITEM_NUMBER.search(source, item.start, item.end)):
            self._lists.begin_item(*number.span(), delimiter=number[1])
        else:
            self._lists.begin_item(item.start, item.start)

    def _read_html_block(self) -> None:
        lines, self._html_lines = self._html_lines, []
        # Blanking what lies between the lines (a quote's ">") keeps the offsets of the source.
        start = position = lines[0].start
        parts = []
        for line in lines:
            parts += [" " * (line.start - position), self._writer.source[line.start : line.end]]
            position = line.end
        self._writer.separate()
        self._html.read("".join(parts), start)
        if not self._html.in_row:
            self._writer.begin("paragraph", self._lists.depth)

    def _read_inline_html(self, tag: Event) -> None:
        was_hiding = self._writer.hidden_as
        self._html.read(self._writer.source[tag.start : tag.end], tag.start)
        if not was_hiding:
            self._hiding_inline = bool(self._writer.hidden_as)

    def _end_block(self, at: int) -> None:
        # An unclosed <s> in a sentence hides the rest of its block, not of the document.
        if self._hiding_inline:
            self._html.stop_hiding(at)
            self._hiding_inline = False
        self._writer.superscript = False
        self._writer.begin("paragraph", self._lists.depth)
