"""The depth and displayed number of list items."""

from dataclasses import dataclass

from spans.extraction.numerals import Numerals
from spans.extraction.writer import Writer


@dataclass
class _List:
    numerals: Numerals | None
    number: int
    step: int


class Lists:
    """The lists now open, whether written in Markdown or in HTML."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._open: list[_List] = []
        self._runs_before_words = 0

    @property
    def depth(self) -> int:
        return len(self._open)

    @property
    def numbered(self) -> bool:
        return bool(self._open) and self._open[-1].numerals is not None

    @property
    def awaiting_words(self) -> bool:
        """Whether an item has begun, and holds at most its number."""
        return self._writer.kind == "item" and len(self._writer.runs) == self._runs_before_words

    def open(self, numerals: Numerals | None = None, first: int = 1, step: int = 1) -> None:
        self._open.append(_List(numerals, first, step))

    def close(self) -> None:
        del self._open[-1:]

    def begin_item(
        self, start: int, end: int, *, delimiter: str = ".", number: int | None = None
    ) -> None:
        """Readers cite the number that they see, which need not be the one that was typed."""
        if self._writer.in_row:
            self._writer.separate()
        else:
            self._writer.begin("item", self.depth or 1)
        if self._open and (current := self._open[-1]).numerals:
            number = current.number if number is None else number
            self._writer.write(f"{current.numerals(number)}{delimiter} ", start, end)
            current.number = number + current.step
        self._runs_before_words = len(self._writer.runs)
