"""From a stored file to the rows that describe its text."""

from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

import orjson
from django.utils import timezone

from spans import bulk
from spans.extraction import Extracted, Unreadable, extract
from spans.extraction.split import split_spans
from spans.facts import Fact
from spans.governing import governing_text
from spans.lines import Line
from spans.marks import marks_of_text
from spans.models import Content, Document, Extraction, Mark, Page, SearchEntry, Span, Version
from spans.search.entries import add_entries, search_entries


@dataclass(frozen=True)
class Index:
    """Unsaved rows, so that the slow reading happens outside any transaction."""

    extraction: Extraction
    title: str = ""
    content: Content | None = None
    pages: list[Page] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    entries: list[SearchEntry] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)

    def save(self, document: Document) -> list[Fact]:
        """The caller holds the document's lock."""
        whole: list[Fact] = [self.extraction, self.content] if self.content else [self.extraction]
        for fact in whole:
            fact.save(force_insert=True)
        bulk.insert([*self.pages, *self.spans])
        place = {"document_id": document.pk, "version_id": self.extraction.version_id}
        bulk.insert(Mark(value=value, **place) for value in self.marks)
        add_entries(document, self.entries)
        return [*whole, *self.pages, *self.spans]


def build_index(version: Version, data: bytes) -> Index:
    try:
        extracted = extract(data, version.filename)
    except Unreadable as cause:
        return Index(Extraction(version_id=version.id, indexed_at=timezone.now(), error=str(cause)))
    spans = _spans(version, extracted)
    without_text = [part.page for part in extracted.set_aside if part.kind == "page_without_text"]
    return Index(
        title=extracted.title,
        extraction=Extraction(
            version_id=version.id,
            indexed_at=timezone.now(),
            extractor=extracted.extractor,
            pages=extracted.pages,
            pages_without_text=without_text,
            ocr_pages=extracted.ocr_pages,
        ),
        content=Content(
            version_id=version.id,
            text=extracted.text,
            source_runs=_json_rows(extracted.source_runs),
            set_aside=_json_rows(extracted.set_aside),
        ),
        pages=_pages(version, extracted),
        spans=spans,
        entries=search_entries(version, extracted, spans),
        marks=marks_of_text(extracted.text),
    )


def lines_of(version: Version, extracted: Extracted) -> list[Line]:
    """What its spans would hold, for a version that is not stored."""
    return list(map(Line._make, map(attrgetter(*Line._fields), _spans(version, extracted))))


def _pages(version: Version, extracted: Extracted) -> list[Page]:
    by_page = defaultdict(list)
    for run in extracted.page_runs:
        by_page[run.page].append(run)
    return [
        Page(
            version_id=version.id,
            number=number,
            start=runs[0].start,
            end=runs[-1].end,
            runs=_json_rows(runs),
        )
        for number, runs in by_page.items()
    ]


def _spans(version: Version, extracted: Extracted) -> list[Span]:
    text, pieces = extracted.text, split_spans(extracted)
    next_starts = [*(piece.start for piece in pieces[1:]), len(text)]
    return [
        Span(
            version_id=version.id,
            text=text[piece.start : piece.end],
            gap=text[piece.end : next_start],
            governing=[list(link) for link in links],
            **piece._asdict(),
        )
        for piece, next_start, links in zip(
            pieces, next_starts, governing_text(text, pieces), strict=False
        )
    ]


def _json_rows(rows: object) -> str:
    return orjson.dumps(rows, default=tuple).decode()
