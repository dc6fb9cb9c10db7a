"""Which cases are wanted. Exports apply this to the facts, and pages to the catalogue."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from evalset.wording import fold_case
from reviewer.accounts.actors import Actor
from reviewer.answers.listing import citing
from reviewer.answers.scope import Scope
from reviewer.review.models import Reason
from reviewer.schemas import Name
from reviewer.support.kinds import Kind

Row = TypeVar("Row", bound=Model)


class CaseFilter(Scope):
    q: Name | None = None
    reason: Reason | None = None
    kind: Kind | None = None
    document: Name | None = None
    tag: Name | None = None
    positive: bool | None = None
    stale: bool | None = None
    left_out: bool | None = None
    like: UUID | None = None  # A case, for it and its duplicates.

    @property
    def narrows(self) -> bool:
        return any(getattr(self, name) not in (None, "") for name in CaseFilter.model_fields)

    @property
    def words(self) -> set[str]:
        return set(fold_case(self.q or "").split())

    def by_columns(self, actor: Actor, rows: QuerySet[Row]) -> QuerySet[Row]:
        """The part that reads the same of a decision and of its listing."""
        columns = {"reason", "kind", "positive", "left_out"}
        rows = rows.filter(**self.model_dump(include=columns, exclude_none=True))
        if self.document:
            rows = rows.filter(claim_id__in=citing(actor, self.document).values("claim"))
        return rows
