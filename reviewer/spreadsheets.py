"""CSV files in which text stays text when a spreadsheet opens them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain

from django.http import StreamingHttpResponse

# Some spreadsheets begin a cell at a semicolon or a tab too.
_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+@-])""")


def csv_download(
    filename: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> StreamingHttpResponse:
    disposition = {"Content-Disposition": f'attachment; filename="{filename}"'}
    lines = _lines(chain([header], rows))
    return StreamingHttpResponse(lines, "text/csv; charset=utf-8", headers=disposition)


def _lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}"  # Without it, Excel garbles accents.
    for row in rows:
        line = StringIO()
        csv.writer(line).writerow(_FORMULA.sub("'", x) if isinstance(x, str) else x for x in row)
        yield line.getvalue()
