"""Citations made ready for the screen: each with its surroundings, version and freshness."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation, Precision, Source
from reviewer.library.links import passage_path
from reviewer.support.likely_sentence import likely_sentence
from spans.context import DistantPart, load_distant_parts
from spans.excerpts import Block, Stretch, load_excerpts, stretches
from spans.freshness import Freshness
from spans.lines import Range
from spans.models import Document, Version


@dataclass
class Exhibit:
    citation: Citation
    document: Document | None
    version: Version | None
    in_force: Version | None
    freshness: Freshness | None
    source: Source | None
    section: str = ""
    pages: frozenset[int | None] = frozenset()
    suggestion: Range | None = None
    blocks: Sequence[Block] = ()  # A passage in the library.
    distant_parts: Sequence[DistantPart] = ()
    stretches: Sequence[Stretch] = ()  # One outside it.

    @property
    def title(self) -> str:
        if self.document:
            return self.document.name
        return (self.source and self.source.title) or self.host or "Unnamed source"

    @property
    def host(self) -> str:
        try:
            return urlsplit(self.citation.url).hostname or ""
        except ValueError:
            return ""

    @property
    def is_from_ocr(self) -> bool:
        return bool(self.version and self.pages.intersection(self.version.extraction.ocr_pages))

    @property
    def link(self) -> str:
        if self.version and self.citation.range:
            return passage_path(self.version, *self.citation.range)
        return self.citation.url


def label(dossier: Dossier, citations: Sequence[Citation]) -> list[Exhibit]:
    """Without the surroundings."""
    sources = Source.objects.in_bulk({c.source_id for c in citations if c.source_id})
    return [
        Exhibit(
            citation=citation,
            document=dossier.document(citation),
            version=dossier.version(citation),
            in_force=dossier.in_force(citation),
            freshness=dossier.freshness(citation),
            source=sources.get(citation.source_id),
            pages=frozenset([citation.page]),
        )
        for citation in citations
    ]


def lay_out(dossier: Dossier, claim: str, citations: Sequence[Citation]) -> list[Exhibit]:
    exhibits = label(dossier, citations)
    in_library, places = [], []
    for exhibit in exhibits:
        if (mark := exhibit.citation.range) is None:
            continue
        exhibit.suggestion = _suggestion(claim, exhibit.citation, offset=mark[0])
        if exhibit.version:
            in_library.append(exhibit)
            places.append((exhibit.version.id, mark))
        elif exhibit.source:
            exhibit.stretches = stretches(exhibit.source.text, mark, exhibit.suggestion)
    excerpts = load_excerpts(places)
    for exhibit, excerpt, parts in zip(
        in_library, excerpts, load_distant_parts(excerpts), strict=True
    ):
        exhibit.blocks, exhibit.distant_parts = excerpt.blocks(exhibit.suggestion), parts
        exhibit.section = excerpt.marked[0].section
        exhibit.pages = frozenset(line.page for line in excerpt.marked)
    return exhibits


def _suggestion(claim: str, citation: Citation, *, offset: int) -> Range | None:
    if citation.precision != Precision.CHUNK:
        return None
    likely = likely_sentence(claim, citation.quote)
    return (offset + likely[0], offset + likely[1]) if likely else None
