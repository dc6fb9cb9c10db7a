"""The base of every table whose rows are written once and never changed."""

from uuid import UUID

from django.db import models
from uuid_utils.compat import uuid7

from spans.rows import Row


def new_id() -> UUID:
    """Time-ordered, so that ordering by id is ordering by arrival."""
    return uuid7()


class Fact(Row):
    """Database triggers refuse any update or deletion, and a ledger event covers each row."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)

    class Meta:
        abstract = True
