"""Working through any number of rows with flat memory and short locks."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from spans.bulk import give_way

ANSWERS_AT_ONCE = 100
IDS_AT_ONCE = 20_000


def batches_of(rows: QuerySet[Any], size: int | None = None) -> Iterator[list[Any]]:
    """Their ids, for one transaction each. Others get their turn to write in between."""
    size, is_first = size or ANSWERS_AT_ONCE, True
    ids = rest = rows.order_by("pk").values_list("pk", flat=True)
    while page := list(rest[:IDS_AT_ONCE]):
        for at in range(0, len(page), size):
            if not is_first:
                give_way()
            yield page[at : at + size]
            is_first = False
        rest = ids.filter(pk__gt=page[-1])
