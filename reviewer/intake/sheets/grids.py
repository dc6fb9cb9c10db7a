"""CSV and XLSX files as rows of text, numbered as a spreadsheet shows them."""

import csv
import json
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader, TextIOWrapper
from itertools import count
from typing import NamedTuple

from reviewer.intake.sheets.cells import text_of, tidy
from reviewer.intake.sheets.links import Link, Links
from reviewer.intake.sheets.merges import Merges
from reviewer.intake.sheets.workbooks import Worksheet, shown_worksheets
from reviewer.refusals import Invalid, Refusal, TooLarge
from spans.extraction.decoding import decode
from spans.extraction.result import Unreadable

MOST_COLUMNS = 200
MOST_WORKSHEETS = 50
LONGEST_CELL = 2**20
LONGEST_ROW = 10 * 2**20  # Each of its cells takes memory, even an empty one.
LAST_ROW = 2**20  # Where a worksheet ends.
AVERAGE_ROW = 100_000  # In a workbook, where any number of cells can repeat one stored text.
SEPARATORS = ",;\t|"

_ENCODING_SAMPLE = 2**18
_UNDECODED = re.compile("[\udc80-\udcff]")
_MISQUOTED = "A quotation mark is out of place, or a cell is far too long."
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_CELL))
warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles that it would not save.


class Row(NamedTuple):
    number: int
    cells: list[str]
    fault: str = ""
    merged: tuple[tuple[int, str], ...] = ()  # Cells that reach down into it, by their places.
    line: str = ""  # As a text file has it.


class Grid(NamedTuple):
    """One way to read a file: a worksheet, or its text with one separator."""

    rows: Callable[[], Iterator[Row]]
    worksheet: str = ""
    separator: str = ""
    guessed_encoding: str = ""


def grids_of(file: BufferedReader, encoding: str | None = None) -> list[Grid]:
    """By what the file is, since exports are often misnamed."""
    file.seek(0)
    start = file.read(4)
    if start == _OLD_OR_ENCRYPTED:
        raise Invalid("This is an old .xls file, or has a password. Save it as .xlsx without one.")
    if start == b"%PDF":
        raise Invalid("This is a PDF, not a spreadsheet. Documents are added in the Library.")
    if start == b"PK\3\4":
        return _worksheets(file)
    unicode = json.detect_encoding(start)
    guess = _legacy_encoding(file) if unicode == "utf-8" and not encoding else ""
    rows = partial(_text_rows, file, encoding or guess or unicode)
    return [Grid(partial(rows, x), separator=x, guessed_encoding=guess) for x in SEPARATORS]


def _legacy_encoding(file: BufferedReader) -> str:
    file.seek(0)
    sample = bytearray()
    while len(sample) < _ENCODING_SAMPLE and (lines := file.read(2**16) + file.readline()):
        if not lines.isascii():  # Only such lines tell, and the first may be far down.
            sample += b"".join(x for x in lines.splitlines(keepends=True) if not x.isascii())
    try:
        guesses = decode(bytes(sample).replace(b"\0", b""))[1] if sample else []
    except Unreadable as cause:
        raise Invalid(str(cause)) from None
    return guesses[0].text if guesses else ""


def _text_rows(file: BufferedReader, encoding: str, separator: str) -> Iterator[Row]:
    file.seek(0)
    text = TextIOWrapper(file, encoding, errors="surrogateescape")
    try:
        yield from _records(text, separator)
    except UnicodeError:
        raise Invalid("The file is damaged or cut short. Save it again as UTF-8.") from None
    finally:
        if not file.closed:
            text.detach()


def _records(text: TextIOWrapper, separator: str) -> Iterator[Row]:
    """A quotation mark that is left open costs its own row, not those that it ran on into."""
    taken: list[str] = []
    given_back: deque[str] = deque()
    read_again = length = 0

    def take() -> str:
        nonlocal length
        taken.append(given_back.popleft() if given_back else text.readline(LONGEST_ROW + 1))
        if (length := length + len(taken[-1])) > LONGEST_ROW:
            raise TooLarge(f"Row {number:,} is longer than the limit of {LONGEST_ROW // 2**20} MB.")
        return taken[-1]

    reader = _reader(take, separator)
    for number in count(1):
        taken.clear()
        length = 0
        try:
            cells = next(reader, None)
        except csv.Error:
            if (read_again := read_again + len(taken) - 1) > LAST_ROW:
                raise Invalid("Too many quotation marks are out of place. Save it again.") from None
            given_back.extendleft(line for line in reversed(taken[1:]) if line)
            reader = _reader(take, separator)
            del taken[1:]
            # Many programs write tabs without quoting anything, so a mark is only a mark.
            cells = taken[0].split("\t")
            if separator != "\t" or length > LONGEST_CELL or any(x.count('"') % 2 for x in cells):
                yield Row(number, [], _MISQUOTED)
                continue
        if cells is None:
            return
        if number > LAST_ROW:
            raise TooLarge(f"The file has more than {LAST_ROW:,} rows, counting empty ones.")
        if not any(cells):
            yield Row(number, [])
        elif any(map(_UNDECODED.search, taken)):
            yield Row(number, [], "It is in another encoding. Save the file as UTF-8.")
        else:
            yield Row(number, list(map(tidy, cells[:MOST_COLUMNS])), line="".join(taken))


def _reader(take: Callable[[], str], separator: str) -> Iterator[list[str]]:
    return csv.reader(iter(take, ""), delimiter=separator, skipinitialspace=True, strict=True)


def _worksheets(file: BufferedReader) -> list[Grid]:
    with _opening():
        shown = shown_worksheets(file)
    if not 0 < len(shown) <= MOST_WORKSHEETS:
        raise Invalid(f"A workbook must have 1 to {MOST_WORKSHEETS} worksheets that are shown.")
    return [Grid(partial(_worksheet_rows, x, Merges(x), Links(x)), x.title) for x in shown]


def _worksheet_rows(sheet: Worksheet, merges: Merges, links: Links) -> Iterator[Row]:
    linked: dict[int, Link] = {}
    reaching: dict[int, tuple[int, str]] = {}
    room = LONGEST_CELL
    with _opening():
        for number, whole in zip(range(1, LAST_ROW + 1), sheet.cells_by_row(), strict=False):
            cells = whole[:MOST_COLUMNS]
            room += AVERAGE_ROW - sum(len(x.value) for x in cells if isinstance(x.value, str))
            if room < 0:
                raise TooLarge(
                    f"Its rows average more than the limit of {AVERAGE_ROW:,} characters. "
                    "Save it as CSV."
                )
            linked |= links.begun_in(number)
            texts = [text_of(x, _address(linked.get(at), number)) for at, x in enumerate(cells)]
            above = reaching.items() if any(texts) else ()
            yield Row(number, texts, merged=tuple((at, x) for at, (to, x) in above if number <= to))
            reaching |= merges.begun_in(number, texts)


def _address(link: Link | None, row: int) -> str:
    return link.address if link and row <= link.last_row else ""


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception:  # A damaged workbook fails in zipfile, the XML parser or openpyxl, anyhow.
        raise Invalid("The file is damaged, or is no workbook. Save it as .xlsx or CSV.") from None
