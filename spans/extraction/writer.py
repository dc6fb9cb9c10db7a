"""Builds the extracted text of a format that has markup, with its blocks and origins."""

import re
from io import SEEK_END, StringIO

from spans.extraction.result import Block, BlockKind, Extracted, SetAside, SourceRun

_SPACES = re.compile(r"\s+")
_MAX_REPEATED_RUNS = 100_000


class Writer:
    def __init__(self) -> None:
        self.runs: list[SourceRun] = []
        self.kind: BlockKind = "paragraph"
        self.superscript = False
        self._in_note = False
        self._level = 0
        self._text = StringIO(newline="")
        self._blocks: list[Block] = []
        self._set_aside: list[SetAside] = []
        self._block_start: int | None = None
        self._separators: list[str] = []
        self._after_superscript = False
        self._repeated_runs = 0

    @property
    def in_row(self) -> bool:
        return self.kind in ("header_row", "row")

    def begin(self, kind: BlockKind, level: int = 0) -> None:
        """End the current block. The next one exists only once it has text."""
        if self._block_start is not None:
            block = Block(self._block_start, self._text.tell(), self.kind, self._level)
            is_note = self._in_note and self.kind in ("paragraph", "item")
            self._blocks.append(block._replace(kind="footnote", level=0) if is_note else block)
        self._block_start, self._separators = None, []
        self.reclassify(kind, level)

    def set_in_note(self, in_note: bool) -> None:
        """End the current block. In a note, paragraphs and items alike are that footnote's."""
        self.begin("paragraph")
        self._in_note = in_note

    def reclassify(self, kind: BlockKind, level: int = 0) -> None:
        self.kind, self._level = kind, level

    def separate(self, separator: str = " ") -> None:
        """Put this before the block's next text, if any comes."""
        self._separators.append(separator)

    def write(self, text: str, start: int, end: int) -> None:
        """Write the text that this part of the source stands for."""
        before, words, after = text.partition(text.strip()) if text.strip() else (text, "", "")
        self.separate(before)
        if words:
            rises = self.superscript and not self._after_superscript
            if rises and words[0].isdigit() and self._block_start is not None:
                self.separate("^")  # Or $500 with footnote 1 would read as $5001.
            self._after_superscript = self.superscript
            at = self._append(words)
            self.runs.append(SourceRun(at, at + len(words), start, end))
            self.separate(after)

    def repeat(self, runs: list[SourceRun]) -> None:
        """Write consecutive runs again, with the same origins, unless that is overdone."""
        self._repeated_runs += len(runs)
        if self._repeated_runs > _MAX_REPEATED_RUNS:
            return
        self._text.seek(runs[0].start)
        text = self._text.read(runs[-1].end - runs[0].start)
        self._text.seek(0, SEEK_END)
        shift = self._append(text) - runs[0].start
        self.runs += [run._replace(start=run.start + shift, end=run.end + shift) for run in runs]

    def set_aside(self, kind: str, text: str) -> None:
        self._set_aside.append(SetAside(kind, self._text.tell(), text))

    def finish(self, extractor: str, title: str = "", fallback_title: str = "") -> Extracted:
        """Without a title, the first top heading serves, and failing that the fallback."""
        self.begin("paragraph")
        text = self._text.getvalue()
        top_headings = (
            text[block.start : block.end]
            for block in self._blocks
            if block.kind == "heading" and block.level == 1
        )
        return Extracted(
            extractor=extractor,
            text=text,
            blocks=self._blocks,
            title=" ".join((title or next(top_headings, fallback_title)).split()),
            source_runs=self.runs,
            set_aside=self._set_aside,
        )

    def _append(self, text: str) -> int:
        """Add the text after its separators, and tell where it starts."""
        separator, self._separators = "".join(self._separators), []
        if self.kind != "code":
            separator = _SPACES.sub(" ", separator)
        if self._block_start is None:
            self._text.write("\n\n" if self._blocks else "")
            self._block_start = self._text.tell()
            separator = separator.lstrip()
        self._text.write(separator + text)
        return self._text.tell() - len(text)


class SourceWriter(Writer):
    """Accounts for every character of a source taken in order. What is skipped is markup."""

    def __init__(self, source: str, set_aside: list[SetAside]) -> None:
        super().__init__()
        self._set_aside += set_aside
        self.source = source
        self.hidden_as: str | None = None
        self._source_read = 0

    def copy(self, start: int, end: int) -> None:
        """Write this part of the source as it stands."""
        text = self.source[start:end]
        self.write(text, end - len(text.lstrip()), start + len(text.rstrip()))

    def write(self, text: str, start: int, end: int) -> None:
        if self.hidden_as:
            return
        if text.strip():
            self.leave_out_up_to("markup", start)
            self._source_read = max(self._source_read, end)
        super().write(text, start, end)

    def leave_out(self, kind: str, start: int, end: int) -> None:
        self.leave_out_up_to("markup", start)
        self.leave_out_up_to(kind, end)

    def leave_out_up_to(self, kind: str, end: int) -> None:
        if self.hidden_as:
            return
        if skipped := self.source[self._source_read : end].strip():
            self.set_aside(kind, skipped)
        self._source_read = max(self._source_read, end)

    def hide_from(self, start: int, kind: str) -> None:
        """Set everything aside, as one part of this kind, until `show_from`."""
        self.leave_out_up_to("markup", start)
        self.hidden_as = kind

    def show_from(self, start: int) -> None:
        kind, self.hidden_as = self.hidden_as, None
        self.leave_out_up_to(kind or "markup", start)

    def finish(self, extractor: str, title: str = "", fallback_title: str = "") -> Extracted:
        self.show_from(len(self.source))
        return super().finish(extractor, title, fallback_title)
