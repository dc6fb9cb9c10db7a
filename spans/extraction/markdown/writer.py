"""Builds the extracted text while accounting for every character of the source."""

import re
from io import StringIO

from spans.extraction.result import Block, BlockKind, SetAside, SourceRun

_SPACES = re.compile(r"\s+")


class Writer:
    """Takes the source in order. Whatever a caller skips is recorded as markup."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.runs: list[SourceRun] = []
        self.set_aside: list[SetAside] = []
        self.kind: BlockKind = "paragraph"
        self.hidden_as: str | None = None  # While set, text is set aside under this kind.
        self._level = 0
        self._text = StringIO(newline="")
        self._block_start: int | None = None
        self._separators: list[str] = []
        self._source_read = 0

    @property
    def in_row(self) -> bool:
        return self.kind in ("header_row", "row")

    def begin(self, kind: BlockKind, level: int = 0) -> None:
        """End the current block. The next one exists only once it has text."""
        if self._block_start is not None:
            self.blocks.append(Block(self._block_start, self._text.tell(), self.kind, self._level))
        self.kind, self._level, self._block_start, self._separators = kind, level, None, []

    def separate(self, separator: str = " ") -> None:
        """Put this before the block's next text, if any comes."""
        self._separators.append(separator)

    def copy(self, start: int, end: int) -> None:
        """Write this part of the source as it stands."""
        text = self.source[start:end]
        first, last = end - len(text.lstrip()), start + len(text.rstrip())
        if first >= last:
            self.separate(text)
            return
        self.separate(self.source[start:first])
        self.write(self.source[first:last], first, last)
        self.separate(self.source[last:end])

    def write(self, text: str, start: int, end: int) -> None:
        """Write the text that this part of the source stands for."""
        if self.hidden_as:
            self.leave_out(self.hidden_as, start, end)
        elif not text.strip():
            self.separate()
        else:
            self.leave_out_up_to("markup", start)
            self._write_separators()
            at = self._text.tell()
            self._text.write(text)
            self.runs.append(SourceRun(at, self._text.tell(), start, end))
            self._source_read = max(self._source_read, end)

    def leave_out(self, kind: str, start: int, end: int) -> None:
        self.leave_out_up_to("markup", start)
        self.leave_out_up_to(kind, end)

    def leave_out_up_to(self, kind: str, end: int) -> None:
        if skipped := self.source[self._source_read : end].strip():
            self.set_aside.append(SetAside(kind, self._text.tell(), skipped))
        self._source_read = max(self._source_read, end)

    def finish(self) -> str:
        self.leave_out_up_to("markup", len(self.source))
        self.begin("paragraph")
        return self._text.getvalue()

    def _write_separators(self) -> None:
        separator, self._separators = "".join(self._separators), []
        if self.kind != "code":
            separator = _SPACES.sub(" ", separator)
        if self._block_start is None:
            self._text.write("\n\n" if self.blocks else "")
            self._block_start = self._text.tell()
            separator = separator.lstrip()
        self._text.write(separator)
