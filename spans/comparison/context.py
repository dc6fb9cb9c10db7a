"""Whether what governs a sentence is still the same.

Links are not compared as such, since they come and go with a term's frequency, a cap or a
format. What counts is a change in the text that either version links to, or a real move.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches

_ABOVE = ("heading", "lead_in", "header_row")
_LIMITS = re.compile(
    r"\b(?:however|unless|except(?:ions?|ed)?|exempt(?:ed|ions?)?|exclu(?:ded?|des|sions?)"
    r"|notwithstanding|provided that|only (?:if|when|where|appl\w+)|appl(?:y|ies) only|waived"
    r"|(?:not|n['’]t|never|no longer) (?:appl\w+|eligible|covered))\b",
    re.IGNORECASE,
)


class Disturbance(NamedTuple):
    causes: set[Match]
    is_displaced: bool  # It now stands with, or leads to, other words.


class _Passage(NamedTuple):
    spans: range
    causes: frozenset[Match]
    tracks: frozenset[int]
    is_retargeted: bool


class Context:
    def __init__(
        self,
        matches: Matches,
        tracks: dict[Match, int],
        changes: list[Match],
        retargeted: set[Match],
    ) -> None:
        self._tracks, self._retargeted = tracks, retargeted
        self._old = _Side(matches.old, matches.of_old, 0, changes, tracks, retargeted)
        self._new = _Side(matches.new, matches.of_new, 1, changes, tracks, retargeted)
        # A PDF's outline is inferred from its type, and may differ though nothing did.
        self._trusts_outline = not (matches.old.is_paged or matches.new.is_paged)

    def disturbance(self, match: Match) -> Disturbance:
        causes: set[Match] = set()
        is_displaced = match in self._retargeted
        before, after = self._old.governing(match.old), self._new.governing(match.new)
        for side, other, links, others in (
            (self._old, self._new, before, after),
            (self._new, self._old, after, before),
        ):
            for role, passage in links:
                if role == "header_row" and side.has_header(passage, other, others):
                    continue
                causes |= passage.causes
                is_displaced = (
                    is_displaced
                    or passage.is_retargeted
                    or self._is_displaced(match, role, passage, side, others)
                )
            causes.update(side.adjoining(match[side.number]))
        return Disturbance(causes, is_displaced)

    def _is_displaced(
        self,
        match: Match,
        role: str,
        passage: _Passage,
        side: "_Side",
        others: list[tuple[str, _Passage]],
    ) -> bool:
        if role == "paragraph":
            return not passage.tracks <= {self._tracks[match]}
        if len(passage.tracks) > 1:
            return True
        linked = side.matched[passage.spans.start]
        if not linked or linked is match or role not in (*_ABOVE, "exception"):
            return False
        counterpart = linked[1 - side.number]
        for _, (spans, *_) in others:
            if spans.start < counterpart.stop and counterpart.start < spans.stop:
                return False
        if self._tracks[linked] != self._tracks[match]:
            return True
        if role == "exception":
            # Something came between the two, or is no longer between them.
            return any(each.has_unmatched(match, linked) for each in (self._old, self._new))
        # Nothing moved, but a heading's rank or an item's depth may have changed.
        return self._trusts_outline and self._keeps_kind(linked) and self._keeps_kind(match)

    def _keeps_kind(self, match: Match) -> bool:
        before, after = self._old.edition.lines, self._new.edition.lines
        return before[match.old.start].kind == after[match.new.start].kind


class _Side:
    """One version's links, each read once."""

    def __init__(
        self,
        edition: Edition,
        matched: list[Match | None],
        number: int,
        changes: list[Match],
        tracks: dict[Match, int],
        retargeted: set[Match],
    ) -> None:
        self.edition, self.matched, self.number = edition, matched, number
        self._changes = {index: change for change in changes for index in change[number]}
        self._tracks = [tracks[match] if match else None for match in matched]
        self._retargeted = {index for match in retargeted for index in match[number]}
        self._passages: dict[tuple[int, int], _Passage] = {}

    def governing(self, spans: range) -> list[tuple[str, _Passage]]:
        return [
            (role, self._passages.get((start, end)) or self._read(start, end))
            for index in spans
            for role, start, end in self.edition.lines[index].governing
        ]

    def adjoining(self, spans: range) -> Iterator[Match]:
        """Changes in the next block, where that carries on the sentence or sets a limit to it."""
        lines, nodes = self.edition.lines, self.edition.document.node_of
        own = nodes[spans[-1]]
        if own.kind not in ("paragraph", "item") or own.stop == len(lines):
            return
        following = nodes[own.stop]
        if following.kind != "paragraph" or not (change := self._changes.get(own.stop)):
            return
        words = lines[own.stop].text
        runs_on = words[0].islower() and lines[own.stop - 1].text[-1] not in ".!?"
        is_whole = not self.matched[own.stop] and following.label is None
        if runs_on or (is_whole and _LIMITS.search(words)):
            yield change

    def has_header(
        self, header: _Passage, other: "_Side", others: list[tuple[str, _Passage]]
    ) -> bool:
        """A table's header is printed again on each page, so any copy will do."""
        words = self.edition.lines[header.spans.start].text
        return any(
            role == "header_row" and other.edition.lines[passage.spans.start].text == words
            for role, passage in others
        )

    def has_unmatched(self, first: Match, last: Match) -> bool:
        between = range(first[self.number].stop, last[self.number].start)
        track = self._tracks[between.start - 1]
        return any(self._tracks[at] != track and not self.edition.is_note(at) for at in between)

    def _read(self, start: int, end: int) -> _Passage:
        spans = self.edition.within(start, end)
        is_note = self.edition.is_note
        # A footnote that the page happens to put inside a clause is no part of it.
        own = [at for at in spans if is_note(spans.start) or not is_note(at)]
        passage = self._passages[start, end] = _Passage(
            spans,
            frozenset([self._changes[at] for at in own if at in self._changes]),
            frozenset([track for at in own if (track := self._tracks[at]) is not None]),
            not self._retargeted.isdisjoint(own),
        )
        return passage
