"""CSV files (RFC 4180) in which text stays text when a spreadsheet opens them."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from django.http import StreamingHttpResponse

CONTENT_TYPE = "text/csv; charset=utf-8"
LINES_AT_ONCE = 200  # The server writes each chunk to the socket by itself.

_AT_THE_START = re.compile(r"'*\s*[=+@-]")
# Some spreadsheets begin a cell at a semicolon or a tab too.
_ANYWHERE = re.compile(r"""[;\t\r\n](?=[\s"]*[=+@-])""")


def for_scripts(text: str) -> str:
    """Text that has apostrophes there already gets one more, so that this can be undone exactly."""
    return f"'{text}" if _AT_THE_START.match(text) else text


def for_people(value: object) -> str:
    if isinstance(value, str):
        # The added line break stands for the start. A pattern with "^" is far slower to scan for.
        return _ANYWHERE.sub(_with_apostrophe, f"\n{value}")[1:]
    return "" if value is None else str(value)


def _with_apostrophe(match: re.Match[str]) -> str:
    return f"{match[0]}'"


def csv_lines(
    header: Iterable[str], rows: Iterable[Iterable[Any]], as_text: Callable[[Any], str]
) -> Iterator[bytes]:
    """With every cell quoted there is nothing to decide, and `csv.writer` is much slower."""
    yield codecs.BOM_UTF8  # Without it, Excel guesses another encoding.
    for row in chain([header], rows):
        cells = [as_text(value).replace('"', '""') for value in row]
        yield ('"' + '","'.join(cells) + '"\r\n').encode()


def csv_download(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    disposition = {"Content-Disposition": f'attachment; filename="{filename}"'}
    lines = csv_lines(header, rows, for_people)
    chunks = iter(lambda: b"".join(islice(lines, LINES_AT_ONCE)), b"")
    return StreamingHttpResponse(chunks, CONTENT_TYPE, headers=disposition)
