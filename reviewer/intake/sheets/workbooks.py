"""Opening a workbook within bounds. XML of tiny elements takes many times its size to read."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from io import BufferedIOBase, BufferedReader
from itertools import accumulate, repeat
from typing import IO, Any
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import SHEET_MAIN_NS

from reviewer.intake.sheets.cells import LONGEST_ADDRESS, Uncalculated, linked
from reviewer.refusals import TooLarge

LARGEST_UNPACKED = 100 * 2**20
MOST_TAGS = 600_000  # Held at once. Merged cells and links are, and can run to half of this.
MOST_RECORDS = 2_000_000
LONGEST_TAG = 2 * 2**20  # With its text. Excel allows a cell 32,767 characters.

_PIECE = 2**16
_OVERLAP = 2**12
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]', re.IGNORECASE)
_RECORD = re.compile(rb"<(?:\w+:)?(?:row|si)[ />]")
_TOO_MANY_RECORDS = f"has more than the limit of {MOST_RECORDS:,} rows or different texts"


class Worksheet(ReadOnlyWorksheet):
    def _get_size(self) -> None:
        """Some programs state it wrongly, which would hide rows, and others not at all."""

    def cells_by_row(self) -> Iterator[Sequence[Any]]:
        """As `iter_rows`, which tells of a formula or of its saved value, but never of both."""
        sheet: Any = self
        book, done = sheet.parent, 0
        formats = book.epoch, book._date_formats, book._timedelta_formats
        with sheet._get_source() as xml:
            for number, cells in _Parser(xml, sheet._shared_strings, True, *formats).parse():
                yield from repeat((), number - done - 1)
                if number > done:
                    done = number
                    yield sheet._get_row(cells)

    def find_all(self, pattern: re.Pattern[bytes]) -> Iterator[tuple[bytes, ...]]:
        """For what is listed after the rows, and is needed with them. Some may come twice."""
        sheet: Any = self
        with ZipFile.open(sheet.parent._archive, sheet._worksheet_path) as xml:
            text = b""
            while more := xml.read(2**20):
                text = text[-_OVERLAP:] + more
                yield from (found.groups() for found in pattern.finditer(text))

    def linked_pages(self) -> dict[str, str]:
        """The addresses that its cells link to, by their ids."""
        sheet: Any = self
        archive = sheet.parent._archive
        part = get_rels_path(sheet._worksheet_path)  # type: ignore[no-untyped-call]
        related = get_dependents(archive, part) if part in archive.namelist() else ()
        links = (x for x in related if x.Type.endswith("/hyperlink"))
        return {str(x.Id): x.Target for x in links if len(x.Target) <= LONGEST_ADDRESS}


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        formula = element.findtext(FORMULA_TAG)
        if formula is None:
            return cell
        came_to_no_text = element.get("t") == "str" and element.find(VALUE_TAG) is not None
        if cell["value"] is None and not came_to_no_text:
            cell["value"] = Uncalculated(f"={formula}")
        elif isinstance(cell["value"], str) and (link := _LINK_FORMULA.match(formula)):
            cell["value"] = linked(cell["value"], link[1])
        return cell


def shown_worksheets(file: BufferedReader) -> list[Worksheet]:
    """Reads only the parts that their cells need."""
    reader: Any = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    reader.archive = archive = _Archive(file)
    archive.refuse_if_plainly_too_large()
    reader.read_manifest()
    reader.read_strings()
    archive.record = "row"
    reader.read_workbook()
    apply_stylesheet(archive, reader.wb)
    titles = {
        link.target: sheet.name
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible" and link.Type.endswith("/worksheet")
    }
    return [Worksheet(reader.wb, x, part, reader.shared_strings) for part, x in titles.items()]


class _Archive(ZipFile):
    record = "si"  # The element that openpyxl is reading one at a time, and then lets go of.

    def open(self, *arguments: Any, **options: Any) -> Any:
        return _Part(super().open(*arguments, **options), f"{SHEET_MAIN_NS} {self.record}")

    def refuse_if_plainly_too_large(self) -> None:
        """Only saves time: whatever gets past the pattern is counted when it is parsed."""
        if sum(part.file_size for part in self.infolist()) > LARGEST_UNPACKED:
            raise _beyond(f"unpacks to more than the limit of {LARGEST_UNPACKED // 2**20} MB")
        for part in (x for x in self.infolist() if x.file_size > len("<si/>") * MOST_RECORDS):
            with super().open(part) as xml:
                pieces = iter(partial(xml.read, _PIECE), b"")
                counts = accumulate(len(_RECORD.findall(piece)) for piece in pieces)
                if any(count > MOST_RECORDS for count in counts):
                    raise _beyond(_TOO_MANY_RECORDS)


class _Part(BufferedIOBase):
    """Parses each piece before openpyxl gets it, to count what that would have to hold."""

    def __init__(self, xml: IO[bytes], record: str) -> None:
        self._xml, self._record = xml, record
        self._held = self._records = self._since_tag = 0
        self._held_outside: list[int] = []
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.StartDoctypeDeclHandler = self._doctype

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            self._record = ""  # What is read whole is held whole.
            return b"".join(iter(partial(self.read, _PIECE), b""))
        data = self._xml.read(size)
        self._since_tag += len(data)
        self._parser.Parse(data)
        if self._since_tag > LONGEST_TAG:
            raise _beyond(f"has a tag or text longer than the limit of {LONGEST_TAG // 2**20} MB")
        if self._records > MOST_RECORDS:
            raise _beyond(_TOO_MANY_RECORDS)
        return data

    def close(self) -> None:
        self._xml.close()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == self._record:
            self._held_outside.append(self._held)
        self._held += 1 + len(attributes) // 4  # Four take about the room of a tag.
        self._since_tag = 0
        if self._held > MOST_TAGS:
            raise _beyond(f"has more than the limit of {MOST_TAGS:,} XML tags in one place")

    def _end(self, name: str) -> None:
        if name == self._record:
            self._held = self._held_outside.pop()
            self._records += 1

    def _doctype(self, *declaration: object) -> None:
        raise expat.ExpatError("No spreadsheet writes a document type, which can define entities.")


def _beyond(cause: str) -> TooLarge:
    return TooLarge(f"The workbook {cause}. Split it, or save it as CSV.")
