"""What HTML inside Markdown contributes to the text."""

import html
import re

from spans.extraction.markdown.html_tokens import Token, html_tokens
from spans.extraction.markdown.lists import Lists
from spans.extraction.markdown.writer import Writer

_HIDDEN_AS = {
    "script": "script",
    "style": "style",
    "del": "deleted",
    "s": "deleted",
    "strike": "deleted",
}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAG = re.compile(
    r"p|div|pre|hr|blockquote|details|summary|section|article|aside|header|footer|address|center"
    r"|figure|figcaption|caption|d[ltd]|[ou]l|li|h[1-6]"
)
_TEXT_PART = re.compile(r"(?P<space>\s+)|(?P<entity>&#?\w{1,32};)|[^\s&]+(?: [^\s&]+)*|&")


class HtmlReader:
    def __init__(self, writer: Writer, lists: Lists) -> None:
        self.in_table = False
        self._writer = writer
        self._lists = lists
        self._hiding_tag: str | None = None
        self._hiding_inline = False
        self._cells = 0

    def read_block(self, lines: list[tuple[int, int]]) -> None:
        # Blanking what lies between the lines (a quote's ">") keeps the offsets of the source.
        start = position = lines[0][0]
        parts = []
        for line_start, line_end in lines:
            parts += [" " * (line_start - position), self._writer.source[line_start:line_end]]
            position = line_end
        fragment = "".join(parts)
        self._writer.separate()
        for token in html_tokens(fragment, start):
            if token.kind == "text":
                self._read_text(fragment[token.start - start : token.end - start], token.start)
            else:
                self._read_markup(token)
        if not self._writer.in_row:
            self._writer.begin("paragraph")

    def read_inline(self, start: int, end: int) -> None:
        was_hiding = self._hiding_tag
        for token in html_tokens(self._writer.source[start:end], start):
            self._read_markup(token)
        if not was_hiding:
            self._hiding_inline = bool(self._hiding_tag)

    def close_inline(self) -> None:
        """An unclosed <s> in a sentence hides the rest of its block, not of the document."""
        if self._hiding_inline:
            self._stop_hiding()

    def _read_text(self, text: str, offset: int) -> None:
        for part in _TEXT_PART.finditer(text):
            start, end = offset + part.start(), offset + part.end()
            if part["space"]:
                self._writer.separate()
            elif part["entity"]:
                self._writer.write(html.unescape(part[0]), start, end)
            else:
                self._writer.copy(start, end)

    def _read_markup(self, token: Token) -> None:
        if token.kind == "open":
            self._open(token)
        elif token.kind == "close":
            self._close(token.tag)
        kind = "comment" if token.kind == "comment" else "html"
        self._writer.leave_out(kind, token.start, token.end)

    def _open(self, token: Token) -> None:
        writer, tag = self._writer, token.tag
        if tag in _HIDDEN_AS and not self._hiding_tag:
            self._hiding_tag, writer.hidden_as = tag, _HIDDEN_AS[tag]
        elif tag == "sup" and writer.source[token.end : token.end + 1].isdigit():
            writer.separate("^")  # Or $500 with footnote 1 would read as $5001.
        elif tag == "tr":
            writer.begin("row")
            self.in_table, self._cells = True, 0
        elif tag in ("td", "th"):
            self._begin_cell(tag)
        elif tag == "br" or (writer.in_row and _BLOCK_TAG.fullmatch(tag)):
            writer.separate()
        elif tag in _HEADINGS:
            writer.begin("heading", _HEADINGS[tag])
        elif tag in ("ol", "ul"):
            start = token.attributes.get("start") or ""
            first_number = int(start) if re.fullmatch(r"\d{1,9}", start) else 1
            self._lists.open(first_number if tag == "ol" else None)
        elif tag == "li":
            self._lists.begin_item(token.start, token.end)
        elif _BLOCK_TAG.fullmatch(tag):
            if writer.kind == "paragraph":
                writer.begin("paragraph")
            writer.separate()

    def _close(self, tag: str) -> None:
        writer = self._writer
        if tag == self._hiding_tag:
            self._stop_hiding()
        elif tag in ("tr", "table"):
            self.in_table = False
            writer.begin("paragraph")
        elif _BLOCK_TAG.fullmatch(tag):
            if writer.in_row:
                writer.separate()
                return
            if tag in ("ol", "ul"):
                self._lists.close()
            writer.begin("paragraph")

    def _begin_cell(self, tag: str) -> None:
        writer = self._writer
        if self._cells:
            writer.separate(" | ")
        if writer.in_row:
            only_headers = tag == "th" and (not self._cells or writer.kind == "header_row")
            writer.kind = "header_row" if only_headers else "row"
        self._cells += 1

    def _stop_hiding(self) -> None:
        self._hiding_tag = self._writer.hidden_as = None
        self._hiding_inline = False
