"""The depth and displayed number of list items."""

from spans.extraction.markdown.writer import Writer


class Lists:
    """The lists now open, whether written in Markdown or in HTML."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._next_numbers: list[int | None] = []

    @property
    def numbered(self) -> bool:
        return bool(self._next_numbers) and self._next_numbers[-1] is not None

    def open(self, first_number: int | None) -> None:
        self._next_numbers.append(first_number)

    def close(self) -> None:
        del self._next_numbers[-1:]

    def begin_item(self, marker_start: int, marker_end: int, delimiter: str = ".") -> None:
        """Readers cite the number that they see, which need not be the one that was typed."""
        self._writer.begin("item", len(self._next_numbers) or 1)
        if self._next_numbers and (number := self._next_numbers[-1]) is not None:
            self._writer.write(f"{number}{delimiter}", marker_start, marker_end)
            self._writer.separate()
            self._next_numbers[-1] = number + 1
