"""RFC 4180, in UTF-8 with a byte order mark, without which Excel guesses another encoding."""

import codecs
import re
from collections.abc import Iterable, Iterator

from evalset.cases import Case
from evalset.exporters.table import COLUMNS, row_of

# Text that has apostrophes there already gets one more, so that a script can undo this exactly.
_is_formula = re.compile(r"'*\s*[=+\-@]").match


def write(cases: Iterable[Case]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _line(COLUMNS)
    yield from map(_line, map(row_of, cases))


def _line(texts: Iterable[str]) -> bytes:
    """With every cell quoted there is nothing to decide, and `csv.writer` is much slower."""
    cells = [("'" + text if _is_formula(text) else text).replace('"', '""') for text in texts]
    return ('"' + '","'.join(cells) + '"\r\n').encode()
