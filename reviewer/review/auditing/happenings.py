"""An entry of a timeline."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from reviewer.ledger.registry import Action
from reviewer.review.auditing.passages import Passage
from reviewer.review.models import Verdict
from spans.freshness import Freshness

Tone = Literal["", "good", "bad", "warn"]


class Shown(Passage):
    """A passage, and how it stood at the time."""

    freshness: Freshness | None = None
    in_force: int | None = None
    is_attached: bool = False


class Happening(BaseModel):
    kind: str
    at: datetime
    title: str
    by: str | None = None
    event: int | None = Field(None, description="Null only if the ledger was altered.")
    claim: UUID | None = None
    verdict: Verdict | None = None
    leased_at: datetime | None = None
    details: dict[str, str] = {}
    passages: list[Shown] = []
    path: str | None = None
    tone: Tone = Field("", exclude=True)


# With the action and subject of its ledger event.
Found = tuple[Action, UUID, Happening]


def given(details: Mapping[str, str | None]) -> dict[str, str]:
    return {name: text for name, text in details.items() if text}
