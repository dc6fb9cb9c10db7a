"""A staged file's text, kept as the job read it, so that a comparison need not read it again."""

from functools import lru_cache
from uuid import UUID

import orjson

from reviewer.library.uploads.storage import file_of_lines
from reviewer.refusals import Conflict
from spans.comparison import Alignment, compare
from spans.excerpts import load_lines
from spans.extraction import Extracted
from spans.indexing import lines_of
from spans.lines import Line
from spans.models import Version


def keep_lines(file_id: UUID, extracted: Extracted) -> None:
    lines = lines_of(Version(id=file_id), extracted)
    file_of_lines(file_id).write(orjson.dumps(lines, default=tuple))


@lru_cache(maxsize=4)
def staged_lines(file_id: UUID) -> list[Line]:
    try:
        rows = orjson.loads(file_of_lines(file_id).read())
    except FileNotFoundError:
        raise Conflict("The file is no longer on the server. Add it again.") from None
    return [Line(UUID(pk), file_id, *rest) for pk, _, *rest in rows]


@lru_cache(maxsize=32)
def staged_alignment(old: UUID, file_id: UUID) -> Alignment:
    return compare(load_lines(old), staged_lines(file_id))
