"""An answer in HTML, read as the Markdown that would look the same. Every offset is kept.

Only tags that lay text out are read. Any other, and a link's, stays in its claim to be seen.
"""

import re
from typing import NamedTuple

from reviewer.intake.prose.markers import CODE

BLANK = "\0"  # Where a tag stood. No text that is sent can hold one.
DEEPEST = 8

_PIECE = re.compile(
    rf"{CODE}|[\r\n]|(?P<inline></?(?:b|strong|i|em|u|span)>)"
    r"|(?P<title><p>(?=<(?:b|strong)>[^<.!]{1,200}</(?:b|strong)>:?</p>))"
    r"|<(?P<closing>/)?(?P<name>p|div|br|hr|h[1-6]|[ou]l|li|d[ltd]|blockquote|section|article"
    r"|html|body|table|thead|tbody|tfoot|caption|t[rhd])"
    r"""(?: +[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|\w+))* */?>""",
    re.IGNORECASE,
)


class Markdown(NamedTuple):
    text: str  # As long as the answer's.
    labels: dict[int, str]  # Such as "- ", by the start of a line. It is for the next words.
    rules: set[int]  # The starts of the lines that follow a table's header.


def as_markdown(text: str) -> Markdown:
    layout = _Layout()
    shown = _PIECE.sub(lambda piece: layout.read(piece).ljust(len(piece[0]), BLANK), text)
    return Markdown(shown, layout.labels, layout.rules)


class _Layout:
    def __init__(self) -> None:
        self.labels: dict[int, str] = {}
        self.rules: set[int] = set()
        self._depth = 0
        self._cells: list[str] | None = None  # The tags of those so far, while in a row.

    def read(self, piece: re.Match[str]) -> str:
        if piece["code"] or piece["inline"]:
            return piece["code"] or ""
        name, opens = (piece["name"] or "").lower(), not piece["closing"]
        next_line = piece.start() + 1
        if name in ("tr", "table"):
            if self._cells and set(self._cells) == {"th"}:
                self.rules.add(next_line)
            self._cells = [] if opens and name == "tr" else None
        elif self._cells is not None:
            return self._in_row(name if opens else "")
        elif name in ("ul", "ol"):
            self._depth = max(self._depth + (1 if opens else -1), 0)
        elif name == "li":
            self.labels[next_line] = " " * min(self._depth, DEEPEST) + "- " if opens else ""
        elif piece["title"] or name[1:].isdigit():
            self.labels[next_line] = "# " if opens else ""
        return "\n" if name or piece["title"] else piece[0]

    def _in_row(self, opened: str) -> str:
        assert self._cells is not None
        if opened not in ("th", "td"):
            return " "
        self._cells.append(opened)
        return "| "
