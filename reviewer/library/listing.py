"""The list of documents, for the page and the API alike."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.utils import timezone

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.library.finding import holding_words
from reviewer.paging import paginate
from reviewer.schemas import Input, Name, Text
from spans.models import Document, Version
from spans.timeline import Standing, Timeline, load_timelines

STATES = [("overdue", "Review overdue"), ("withdrawn", "Withdrawn")]


class DocumentFilter(Input):
    q: Text | None = None
    state: Literal["overdue", "withdrawn"] | None = None
    cursor: Name | None = None


@dataclass(frozen=True)
class Shelved:
    """A document as it stands at one moment."""

    timeline: Timeline
    moment: datetime

    @property
    def document(self) -> Document:
        return self.timeline.document

    @property
    def in_force(self) -> Version | None:
        return self.timeline.in_force(self.moment)

    @property
    def foremost(self) -> Version:
        return self.timeline.foremost(self.moment)

    @property
    def standing(self) -> Standing:
        return self.timeline.standing(self.foremost, self.moment)

    @property
    def upcoming(self) -> Version | None:
        """The next version to take effect."""
        return next(iter(self.timeline.upcoming(self.moment)), None)


def list_library(actor: Actor, wanted: DocumentFilter) -> tuple[list[Shelved], str | None]:
    documents = readable_documents(actor)
    if wanted.q and wanted.q.strip():
        documents = documents.filter(holding_words(wanted.q, "title", "key"))
    if wanted.state == "withdrawn":
        documents = documents.filter(withdrawn_at__isnull=False)
    elif wanted.state == "overdue":
        documents = documents.filter(review_by__lt=timezone.localdate(), withdrawn_at=None)
    page = paginate(documents, wanted.cursor, order="key")
    timelines, now = load_timelines(document.pk for document in page.rows), timezone.now()
    return [Shelved(timelines[document.pk], now) for document in page.rows], page.next_cursor
