"""Opening a workbook within bounds. XML of tiny elements takes many times its size to read."""

import re
from io import BufferedIOBase, BufferedReader
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.reader.excel import ExcelReader

from reviewer.refusals import TooLarge

LARGEST_UNPACKED = 100 * 2**20
MOST_TAGS = 600_000  # Held at once. Merged cells and links are, and can run to half of this.
MOST_RECORDS = 2_000_000

_RECORD = re.compile(rb"<(?:\w+:)?(?:row|si)[ />]")  # What openpyxl reads one at a time.


def open_workbook(file: BufferedReader) -> Workbook:
    reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    reader.archive = _Archive(file)
    if sum(part.file_size for part in reader.archive.infolist()) > LARGEST_UNPACKED:
        raise _beyond(f"unpacks to more than the limit of {LARGEST_UNPACKED // 2**20} MB")
    reader.read()
    return reader.wb


class _Archive(ZipFile):
    def open(self, *arguments: Any, **options: Any) -> Any:
        return _Part(super().open(*arguments, **options))


class _Part(BufferedIOBase):
    def __init__(self, xml: IO[bytes]) -> None:
        self._xml, self._tags, self._records = xml, 0, 0

    def read(self, size: int | None = -1) -> bytes:
        is_whole = size is None or size < 0
        # With no size, zipfile would unpack a gigabyte before it looked at the stated one.
        data = self._xml.read(LARGEST_UNPACKED if size is None or is_whole else size)
        records = 0 if is_whole else len(_RECORD.findall(data))
        self._records += records
        self._tags = data.count(b"<") + (0 if records else self._tags)
        if self._tags > MOST_TAGS:
            raise _beyond(f"has more than the limit of {MOST_TAGS:,} XML tags in one place")
        if self._records > MOST_RECORDS:
            raise _beyond(f"has more than the limit of {MOST_RECORDS:,} rows or different texts")
        return data

    def close(self) -> None:
        self._xml.close()


def _beyond(cause: str) -> TooLarge:
    return TooLarge(f"The workbook {cause}. Split it, or save it as CSV.")
