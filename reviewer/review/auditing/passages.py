from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from pydantic import BaseModel

from reviewer.answers.models import Citation
from reviewer.ledger.models import Event
from reviewer.review.exhibits import Exhibit


class Passage(BaseModel):
    """`document`, `version` and `path` are null for one outside the library."""

    citation: UUID
    title: str
    document: str | None
    version: int | None
    sha256: str | None
    start: int | None
    end: int | None
    page: int | None
    quote: str
    path: str | None


class LaterMatch(NamedTuple):
    at: datetime
    as_sent: Citation


def later_matches(citations: Iterable[Citation]) -> dict[UUID, LaterMatch]:
    """By citation, for those that have taken the place of a passage outside the library."""
    replacing = {each.replaces_id: each.id for each in citations if each.replaces_id}
    moments = dict(
        Event.objects.filter(subject__in=replacing.values()).values_list("subject", "at")
    )
    return {
        pk: LaterMatch(moments[pk], as_sent)
        for as_sent in Citation.objects.filter(pk__in=replacing)
        if (pk := replacing[as_sent.id]) in moments
    }


def passage_of(exhibit: Exhibit) -> Passage:
    citation, version = exhibit.citation, exhibit.version
    return Passage(
        citation=citation.id,
        title=exhibit.title,
        document=exhibit.document.key if exhibit.document else None,
        version=version.number if version else None,
        sha256=version.sha256 if version else None,
        start=citation.start,
        end=citation.end,
        page=citation.page,
        quote=citation.quote,
        path=exhibit.link if version and citation.range else None,
    )
