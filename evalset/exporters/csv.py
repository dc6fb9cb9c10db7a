"""UTF-8 with a byte order mark, without which Excel guesses another encoding."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.table import COLUMNS, row_of

# Text that has apostrophes there already gets one more, so that a script can undo this exactly.
_is_formula = re.compile(r"'*\s*[=+\-@]").match


class _Encoder:
    """In place of a file, so that `writerow` returns the line."""

    write = staticmethod(str.encode)


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    line_of = csv.writer(_Encoder(), quoting=csv.QUOTE_ALL).writerow
    yield codecs.BOM_UTF8 + line_of(COLUMNS)
    for row in map(row_of, cases):
        yield line_of(["'" + text if _is_formula(text) else text for text in row])
