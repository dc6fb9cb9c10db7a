"""Citations made ready for the screen: each with its surroundings, version and freshness."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlsplit
from uuid import UUID

from reviewer.answers.checking import Pointer
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation, Precision, Source
from reviewer.library.links import passage_path
from reviewer.support.likely_sentence import likely_sentence
from spans.comparison import Fate, Trace
from spans.context import DistantPart, load_distant_parts
from spans.excerpts import Block, Excerpt, Stretch, load_excerpts, stretches
from spans.freshness import Freshness
from spans.lines import Range
from spans.models import Document, Version
from spans.redlines import PassageRedline, around


@dataclass
class Reading:
    """A passage of the library in its surroundings."""

    version: Version
    excerpt: Excerpt
    distant_parts: Sequence[DistantPart]
    underline: Range | None = None
    hinted: Sequence[Range] = ()

    @property
    def blocks(self) -> list[Block]:
        return self.excerpt.blocks(self.underline, self.hinted)

    @property
    def section(self) -> str:
        return self.excerpt.marked[0].section if self.excerpt.marked else ""

    @property
    def pages(self) -> list[int]:
        return sorted({line.page for line in self.excerpt.marked if line.page})


@dataclass
class Exhibit:
    citation: Citation
    document: Document | None
    version: Version | None
    in_force: Version | None
    freshness: Freshness | None
    trace: Trace | None
    changes_on: datetime | None
    source: Source | None
    suggestion: Range | None = None
    hinted: Sequence[Range] = ()
    stretches: Sequence[Stretch] = ()  # A passage outside the library.
    cited: Reading | None = None  # One in it,
    now: Reading | None = None  # and if it has changed, its place in the version in force
    redline: PassageRedline | None = None  # and the difference.
    changed: Sequence[Range] = ()  # Where its causes are, in the version in force.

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
    def is_gone(self) -> bool:
        return self.freshness in (Freshness.REMOVED, Freshness.WITHDRAWN)

    @property
    def foremost(self) -> Reading | None:
        """The one that a decision would rest on."""
        return self.now if self.now and self.now.excerpt.marked else self.cited

    @property
    def latest(self) -> Version | None:
        """Of the versions that are shown."""
        return self.now.version if self.now else self.version

    @property
    def unchanged_parts(self) -> list[DistantPart]:
        """What governs the passage now from afar, and is not among the changes shown."""
        parts = self.now.distant_parts if self.now else ()
        return [
            x for x in parts if not any(a < x.range[1] and x.range[0] < b for a, b in self.changed)
        ]

    @property
    def is_from_ocr(self) -> bool:
        reading = self.foremost
        version = reading.version if reading else self.version
        pages = reading.pages if reading else [self.citation.page]
        return bool(version and set(version.extraction.ocr_pages).intersection(pages))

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
            freshness=followed.freshness if followed else None,
            trace=followed.trace if followed else None,
            changes_on=dossier.changes_on(citation),
            source=sources.get(citation.source_id),
        )
        for citation, followed in zip(citations, map(dossier.follow, citations), strict=True)
    ]


def lay_out(
    dossier: Dossier, claim: str, citations: Sequence[Citation], pointers: Sequence[Pointer] = ()
) -> list[Exhibit]:
    exhibits = label(dossier, citations)
    places: dict[tuple[int, str], tuple[Version, Range]] = {}
    for index, exhibit in enumerate(exhibits):
        if (mark := exhibit.citation.range) is None:
            continue
        exhibit.suggestion = _suggestion(claim, exhibit.citation, offset=mark[0])
        exhibit.hinted = [
            x.place for x in pointers if x.place and x.citation == str(exhibit.citation.id)
        ]
        if exhibit.version:
            places[index, "cited"] = exhibit.version, mark
        elif exhibit.source:
            exhibit.stretches = stretches(
                exhibit.source.text, mark, exhibit.suggestion, exhibit.hinted
            )
        if exhibit.trace and exhibit.in_force and exhibit.trace.fate != Fate.UNCHANGED:
            places[index, "now"] = exhibit.in_force, exhibit.trace.new

    readings = dict(zip(places, _read(list(places.values())), strict=True))
    for index, exhibit in enumerate(exhibits):
        exhibit.cited, exhibit.now = readings.get((index, "cited")), readings.get((index, "now"))
        if exhibit.cited:
            exhibit.cited.underline, exhibit.cited.hinted = exhibit.suggestion, exhibit.hinted
    _add_redlines(dossier, exhibits)
    return exhibits


def _read(places: list[tuple[Version, Range]]) -> list[Reading]:
    excerpts = load_excerpts([(version.id, mark) for version, mark in places])
    found = zip(places, excerpts, load_distant_parts(excerpts), strict=True)
    return [Reading(version, excerpt, parts) for (version, _), excerpt, parts in found]


def _add_redlines(dossier: Dossier, exhibits: list[Exhibit]) -> None:
    by_pair: dict[tuple[UUID, UUID], list[tuple[Exhibit, Trace]]] = {}
    for each in exhibits:
        if each.cited and each.now and each.trace:
            pair = each.cited.version.id, each.now.version.id
            by_pair.setdefault(pair, []).append((each, each.trace))
    for pair, changed in by_pair.items():
        alignment = dossier.alignments[pair]
        redlines = around(*pair, alignment, [trace for _, trace in changed])
        for (exhibit, trace), redline in zip(changed, redlines, strict=True):
            exhibit.redline = redline
            exhibit.changed = [alignment.changes[at].new for at in trace.causes]


def _suggestion(claim: str, citation: Citation, *, offset: int) -> Range | None:
    if citation.precision != Precision.CHUNK:
        return None
    likely = likely_sentence(claim, citation.quote)
    return (offset + likely[0], offset + likely[1]) if likely else None
