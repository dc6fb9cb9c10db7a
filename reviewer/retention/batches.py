"""Working through any number of rows with flat memory and short locks."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from reviewer.paging import pages_of_ids
from spans.bulk import give_way

ANSWERS_AT_ONCE = 100
IDS_AT_ONCE = 20_000


def batches_of(rows: QuerySet[Any], size: int | None = None) -> Iterator[list[Any]]:
    """Their ids, for one transaction each. Others get their turn to write in between."""
    size, is_first = size or ANSWERS_AT_ONCE, True
    for page in pages_of_ids(rows, IDS_AT_ONCE, newest_first=False):
        for at in range(0, len(page), size):
            if not is_first:
                give_way()
            yield page[at : at + size]
            is_first = False
