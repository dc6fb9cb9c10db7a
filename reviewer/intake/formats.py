"""The kinds of file that answers are imported from."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import PurePath

from reviewer.intake.inputs import AnswerIn
from reviewer.intake.jsonl import read_jsonl
from reviewer.intake.sheets.reading import read_sheet
from reviewer.intake.vendors.exchanges import VENDORS, read_exchange, vendor_named
from reviewer.refusals import Invalid

Reader = Callable[[BufferedReader], Iterator[tuple[int, AnswerIn | Invalid]]]

READERS: dict[str, Reader] = {
    "jsonl": read_jsonl,
    "csv": read_sheet,
    "xlsx": read_sheet,
    **{name: partial(read_jsonl, read=partial(read_exchange, name)) for name in VENDORS},
}
SUFFIXES: dict[str, str] = {
    ".jsonl": "jsonl",
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers"], "xlsx"),
}


def reader_for(file_name: str, format_name: str | None = None) -> Reader:
    """That of the named format; with none named, the one that the file's suffix suggests."""
    name = format_name or SUFFIXES.get(PurePath(file_name).suffix.lower(), "jsonl")
    known = "jsonl" if name.lower() in ("native", "json") else vendor_named(name) or name.lower()
    if reader := READERS.get(known):
        return reader
    raise Invalid(f"There is no format {name!r}. Choose one of {', '.join(READERS)}.")


def is_table(file: BufferedReader, file_name: str, format_name: str | None) -> bool:
    """A name such as answers.txt does not tell, but JSON begins with a bracket."""
    if reader_for(file_name, format_name) is read_sheet:
        return True
    if format_name or "json" in PurePath(file_name).suffix.lower():
        return False
    start = file.peek(1024)[:1024]
    opening = start.decode(json.detect_encoding(start), "ignore").lstrip()[:1]
    return opening not in ("{", "[", "")
