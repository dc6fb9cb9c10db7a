"""What each Markdown construct contributes to the text."""

import re

from spans.extraction.markdown.embedded_html import HtmlReader
from spans.extraction.markdown.events import Event, events
from spans.extraction.markdown.lists import Lists
from spans.extraction.markdown.writer import Writer

_ITEM_NUMBER = re.compile(r"\d+([.)])")


class MarkdownReader:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._lists = Lists(writer)
        self._html = HtmlReader(writer, self._lists)
        self._html_lines: list[Event] = []
        self._in_footnote = False
        self._first_cell = True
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
                writer.begin("code")
            case "Start List":
                self._lists.open(first_number=event.detail)
            case "End List":
                self._lists.close()
            case "Start Item":
                self._begin_item(event)
            case "Start TableHead" | "Start TableRow":
                writer.begin("header_row" if event.name == "Start TableHead" else "row")
                self._first_cell = True
            case "Start TableCell":
                if not self._first_cell:
                    writer.separate(" | ")
                self._first_cell = False
            case "Start FootnoteDefinition":
                self._in_footnote = True
                writer.begin("footnote")
                label_end = writer.source.find("]:", event.start) + 2
                writer.write(f"[{event.detail}]", event.start, label_end)
                writer.separate()
            case "End FootnoteDefinition":
                self._in_footnote = False
                self._end_block()
            case "Html":
                self._html_lines.append(event)
            case "End HtmlBlock":
                self._html.read_block([(line.start, line.end) for line in self._html_lines])
                self._html_lines = []
            case "End Paragraph" if self._html.in_table:
                writer.separate()
            case "End Paragraph" | "End Heading" | "End CodeBlock" | "End Item" | "End Table":
                self._end_block()
            case "Start BlockQuote" | "Rule":
                self._end_block()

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
                self._html.read_inline(event.start, event.end)
            case "End Link":
                writer.leave_out_up_to("link_target", event.end)
            case "Start Strikethrough" | "Start Image":
                kind = "image" if event.name == "Start Image" else "deleted"
                writer.leave_out(kind, event.start, event.end)
                self._left_out_until = event.end

    def _begin_item(self, item: Event) -> None:
        number = _ITEM_NUMBER.search(self._writer.source, item.start, item.end)
        if number and self._lists.numbered:
            self._lists.begin_item(*number.span(), delimiter=number[1])
        else:
            self._lists.begin_item(item.start, item.start)

    def _end_block(self) -> None:
        self._html.close_inline()
        self._writer.begin("footnote" if self._in_footnote else "paragraph")
