from uuid import UUID

from pydantic import BaseModel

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
