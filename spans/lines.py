"""Places in a version's text, for code that has no use for Django."""

from typing import NamedTuple
from uuid import UUID

Range = tuple[int, int]


class Line(NamedTuple):
    """The columns of a `Span`, without the cost of a model instance."""

    id: UUID
    version_id: UUID
    start: int
    end: int
    text: str
    gap: str
    block: int
    kind: str
    level: int
    page: int | None
    section: str
    governing: list[tuple[str, int, int]]
