"""The gate: each citation becomes an exact passage, or a violation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from uuid import UUID

from reviewer.accounts.models import Assistant, Person
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.inputs import CitationIn
from reviewer.answers.models import Answer, Citation, Precision, Source, Violation
from reviewer.answers.shelf import Shelf
from spans.comparison import Fate
from spans.freshness import alignment_of
from spans.lines import Range
from spans.models import Version
from spans.quotes import Haystack, choose
from spans.search.probes import is_telling
from spans.texts import VersionText, version_text
from spans.timeline import Timeline

# Each is tried in every version before the next: the old "eligible" is not a cut "ineligible".
_WAYS_TO_FIND = (VersionText.find_whole, VersionText.find_slice, VersionText.find_cut)


class Violated(Exception):
    def __init__(self, code: Violation, detail: str) -> None:
        self.code, self.detail = code, detail


def _unknown(what: str) -> Violated:
    # One wording for what is missing and what is forbidden, so that a reply reveals neither.
    return Violated(Violation.UNKNOWN_SOURCE, f"There is no such {what} that may be cited.")


@dataclass(frozen=True)
class Occasion:
    """What a citation is judged against: its answer, the sources sent with it, and a moment."""

    answer: Answer
    sources: Mapping[str, Source]
    moment: datetime


@dataclass(frozen=True)
class Match:
    """Where a passage that was sent with an answer stands in the library."""

    version: Version
    range: Range
    other_places: int


class Gate:
    """Checks a batch of one assistant's citations. It reads, and never writes."""

    def __init__(
        self,
        assistant: Assistant,
        citations: Sequence[CitationIn],
        named_keys: Iterable[str],
        *,
        reviewer: Person | None = None,
    ) -> None:
        """With a reviewer, what they may not read is unknown too."""
        self.entitlements = Entitlements()
        self._readers = [each.group_names for each in (assistant, reviewer) if each]
        self.shelf = Shelf(
            self._readers,
            keys=[*named_keys, *(each.document for each in citations if each.document)],
            span_ids=[each.span for each in citations if each.span],
        )
        self._matches: dict[tuple[UUID, str], Match | None] = {}

    def expect(self, passages: Sequence[tuple[str, str]]) -> None:
        """Looks up together what `check` would one by one: passages, each with its quote."""
        self.shelf.look_for(passage for passage, _ in passages)
        self.shelf.look_for(
            quote
            for passage, quote in passages
            if quote and not self.shelf.versions_that_may_hold(passage) and is_telling(quote)
        )

    def check(self, given: CitationIn, claim_id: UUID, occasion: Occasion) -> Citation:
        """The steps fill in the citation as far as they get, so a violation keeps its context."""
        citation = Citation(
            answer_id=occasion.answer.id,
            claim_id=claim_id,
            url=given.url or "",
            quote=given.quote or "",
        )
        try:
            if given.span is not None:
                self._from_span(citation, given, occasion)
            elif given.source is not None:
                self._from_source(citation, given, occasion)
            elif given.document is not None:
                self._from_document(citation, given, occasion)
            else:
                raise Violated(Violation.IMPRECISE_CITATION, "It names an address, but no passage.")
        except Violated as violation:
            citation.violation, citation.detail = violation.code, violation.detail
        return citation

    def _from_span(self, citation: Citation, given: CitationIn, occasion: Occasion) -> None:
        span = self.shelf.spans.get(given.span or "")
        timeline = self.shelf.timelines[span.version.document_id] if span else None
        if not (span and timeline and self._admit(citation, timeline)) or span.version.is_purged:
            raise _unknown("span")
        start, end = _narrow(span.text, given, offset=span.start) or (0, len(span.text))
        citation.version_id, citation.precision = span.version_id, Precision.SPAN
        citation.start, citation.end = span.start + start, span.start + end
        citation.quote, citation.page = span.text[start:end], span.page
        self._check_use(citation, timeline.by_id[span.version_id], occasion)

    def _from_document(self, citation: Citation, given: CitationIn, occasion: Occasion) -> None:
        versions = self._named_versions(citation, given.document or "", given.version, occasion)
        if not (quote := given.quote or "").strip():
            raise Violated(Violation.IMPRECISE_CITATION, "It names a document, but no quote.")
        version, places = _first_holding(quote, versions)
        place = _one_of(places, version_text(version.id).text, given.start, given.end)
        self._place(citation, version, place, Precision.SPAN, occasion)

    def _from_source(self, citation: Citation, given: CitationIn, occasion: Occasion) -> None:
        source = occasion.sources.get(given.source or "")
        if source is None:
            raise Violated(Violation.UNKNOWN_SOURCE, "No source with this id came with the answer.")
        citation.source_id, citation.url = source.id, source.url
        if not source.text.strip():
            if not source.document_key:
                raise Violated(Violation.IMPRECISE_CITATION, "It names an address, but no passage.")
            named = {"document": source.document_key, "version": source.version_number}
            return self._from_document(citation, given.model_copy(update=named), occasion)

        match = self._match(citation, source, occasion)
        quoted = _narrow(source.text, given)
        words = source.text[slice(*quoted)] if quoted else ""
        # One line added to a copy of a document must not hide that its quote is superseded.
        if match is None and is_telling(words) and (match := self._find(citation, words, occasion)):
            citation.other_places = match.other_places
            return self._place(citation, match.version, match.range, Precision.SPAN, occasion)
        if match is None:
            citation.start, citation.end = quoted or (0, len(source.text))
            citation.quote = source.text[citation.start : citation.end]
            citation.precision = Precision.SPAN if quoted else Precision.CHUNK
            return None
        citation.other_places = match.other_places
        place = quoted and _carry_over(quoted, source.text, match)
        precision = Precision.SPAN if place else Precision.CHUNK
        return self._place(citation, match.version, place or match.range, precision, occasion)

    def _match(self, citation: Citation, source: Source, occasion: Occasion) -> Match | None:
        if source.document_key:
            named = self._named_versions(
                citation, source.document_key, source.version_number, occasion
            )
            if match := _match_among(named, source.text):
                return match
            raise Violated(Violation.QUOTE_MISMATCH, "The passage is not in the document.")
        return self._find(citation, source.text, occasion)

    def _find(self, citation: Citation, passage: str, occasion: Occasion) -> Match | None:
        key = occasion.answer.id, passage
        if key not in self._matches:
            self._matches[key] = _match_among(self._candidates(passage, occasion), passage)
        if match := self._matches[key]:
            citation.document_id = match.version.document_id
        return match

    def _candidates(self, passage: str, occasion: Occasion) -> list[Version]:
        def preference(version: Version) -> tuple[bool, bool, UUID]:
            in_force = self.shelf.timelines[version.document_id].in_force(occasion.moment)
            entitled = self.entitlements.requester_may_read(occasion.answer, version.document)
            return version == in_force, entitled, version.id

        return sorted(self.shelf.versions_that_may_hold(passage), key=preference, reverse=True)

    def _admit(self, citation: Citation, timeline: Timeline) -> bool:
        citation.document_id = timeline.document.pk
        return all(
            self.entitlements.may_read(groups, timeline.document) for groups in self._readers
        )

    def _named_versions(
        self, citation: Citation, key: str, number: int | None, occasion: Occasion
    ) -> list[Version]:
        """The version named or, with none named, all of them, the one in force first."""
        timeline = self.shelf.timeline(key)
        if not (timeline and self._admit(citation, timeline)):
            raise _unknown("document or version")
        versions = timeline.versions
        if len(versions) > 1:
            versions = list(dict.fromkeys([*reversed(timeline.due(occasion.moment)), *versions]))
        named = [x for x in versions if number in (None, x.number) and not x.is_purged]
        if ready := [version for version in named if version.is_ready]:
            return ready
        if named:
            raise Violated(Violation.UNKNOWN_SOURCE, "This version's text has not been read.")
        raise _unknown("document or version")

    def _place(
        self,
        citation: Citation,
        version: Version,
        place: Range,
        precision: Precision,
        occasion: Occasion,
    ) -> None:
        whole = version_text(version.id)
        citation.version_id, citation.precision = version.id, precision
        citation.start, citation.end = place
        citation.quote = whole.text[citation.start : citation.end]
        citation.page = whole.page_of(place)
        self._check_use(citation, version, occasion)

    def _check_use(self, citation: Citation, version: Version, occasion: Occasion) -> None:
        """The passage is real. Could it be given to this person, at that moment?"""
        assert citation.range
        if not self.entitlements.requester_may_read(occasion.answer, version.document):
            raise Violated(
                Violation.NOT_ENTITLED,
                "None of the asker's groups may read the document. Their groups are those in "
                "requester.groups, and the assistant's user groups.",
            )
        timeline = self.shelf.timelines[version.document_id]
        in_force = timeline.in_force(occasion.moment)
        if in_force is None or timeline.was_withdrawn(occasion.moment):
            raise Violated(Violation.SOURCE_CHANGED, "No version of the document was in force.")
        if in_force == version or not in_force.is_ready:
            return  # With nothing to compare yet, freshness holds the release.
        fate = alignment_of(version.id, in_force.id).follow(*citation.range).fate
        if fate in (Fate.EDITED, Fate.REMOVED):
            difference = "words it differently" if fate == Fate.EDITED else "does not have it"
            raise Violated(
                Violation.SOURCE_CHANGED,
                f"The passage is from version {version.number}. Version {in_force.number} was in "
                f"force, and {difference}.",
            )


def _first_holding(quote: str, versions: list[Version]) -> tuple[Version, list[Range]]:
    for version in versions:
        if places := version_text(version.id).find(quote):
            return version, places
    raise Violated(Violation.QUOTE_MISMATCH, "The quote is not in the document.")


def _match_among(versions: list[Version], passage: str) -> Match | None:
    for find, version in product(_WAYS_TO_FIND, versions):
        if places := find(version_text(version.id), passage):
            return Match(version, places[0], len(places) - 1)
    return None


def _one_of(places: list[Range], text: str, start: int | None, end: int | None) -> Range:
    if place := choose(text, places, start, end):
        return place
    raise Violated(
        Violation.AMBIGUOUS_QUOTE,
        f"The quote occurs {len(places)} times, and start and end pick none of them.",
    )


def _narrow(passage: str, given: CitationIn, *, offset: int = 0) -> Range | None:
    """The quoted part of a passage that begins at `offset`. None if nothing is quoted."""
    if not (given.quote and given.quote.strip()):
        return None
    places = Haystack(passage).find(given.quote)
    if not places:
        raise Violated(Violation.QUOTE_MISMATCH, "The quote is not in the passage.")
    start, end = (None if edge is None else edge - offset for edge in (given.start, given.end))
    return _one_of(places, passage, start, end)


def _carry_over(quoted: Range, passage: str, match: Match) -> Range | None:
    """The same occurrence of a quote in the library's copy of the passage, if that is certain."""
    words, (start, end) = passage[slice(*quoted)], match.range
    as_sent = Haystack(passage).find(words)
    in_library = Haystack(version_text(match.version.id).text[start:end]).find(words)
    if quoted not in as_sent or len(as_sent) != len(in_library):
        return None
    first, last = in_library[as_sent.index(quoted)]
    return start + first, start + last
