"""The governing text in one version, with what became of it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from spans.comparison.matches import Match, Matches

_MOST_BETWEEN = 50
_FEWEST_HEADINGS_UNDER_TITLE = 10
_LIMITS = re.compile(
    r"\b(?:however|unless|except(?:ions?|ed)?|exempt(?:ed|ions?)?|exclu(?:ded?|des|sions?)"
    r"|notwithstanding|provided that|only (?:if|when|where|appl\w+)|appl(?:y|ies) only|waived"
    r"|(?:not|n['’]t|never|no longer) (?:appl\w+|eligible|covered))\b",
    re.IGNORECASE,
)


class Passage(NamedTuple):
    """What one link leads to."""

    role: str
    spans: range
    causes: frozenset[Match]
    tracks: frozenset[int]
    retargeted: frozenset[Match]  # Same words, whose numbers now lead elsewhere.


class Side:
    """`number` is this version's place in a match: 0 for the old, 1 for the new."""

    def __init__(
        self,
        matches: Matches,
        number: int,
        changes: list[Match],
        tracks: dict[Match, int],
        retargeted: set[Match],
    ) -> None:
        self.number = number
        self.edition = (matches.old, matches.new)[number]
        self.matched = (matches.of_old, matches.of_new)[number]
        self.changes = {index: change for change in changes for index in change[number]}
        self._tracks = [tracks[match] if match else None for match in self.matched]
        self._retargeted = {index: match for match in retargeted for index in match[number]}
        self._passages: dict[tuple[str, int, int], Passage] = {}

    def governing(self, match: Match) -> list[Passage]:
        return [
            self._passages.get((role, start, end)) or self._read(role, start, end)
            for index in match[self.number]
            for role, start, end in self.edition.lines[index].governing
        ]

    def links_to(self, match: Match, passages: list[Passage]) -> bool:
        own = match[self.number]
        return any(x.spans.start < own.stop and own.start < x.spans.stop for x in passages)

    def text(self, passage: Passage) -> str:
        return self.edition.lines[passage.spans.start].text

    @cached_property
    def titles(self) -> set[int]:
        """Headings that hold most of the document, and so tell no part of it from another."""
        headings = [node for node in self.edition.document.nodes if node.kind == "heading"]
        held = Counter(above for node in headings for above in node.ancestors)
        least = max(_FEWEST_HEADINGS_UNDER_TITLE, 0.8 * len(headings))
        return {node.first for node, count in held.items() if count >= least}

    def strangers_between(self, match: Match, other: Match) -> list[int]:
        """The spans between two matches that are not between them in the other version."""
        own, others = match[self.number], other[self.number]
        track, edition = self._tracks[own.start], self.edition
        between = range(min(own.stop, others.stop), max(own.start, others.start))
        return [
            at
            for at in between[-_MOST_BETWEEN:]
            if self._tracks[at] != track and not edition.is_note(at) and at not in edition.fillers
        ]

    def adjoining(self, match: Match) -> Iterator[Match]:
        """Changes in the next block, where that carries on the sentence or sets a limit to it."""
        lines, nodes = self.edition.lines, self.edition.document.node_of
        own = nodes[match[self.number][-1]]
        if own.kind not in ("paragraph", "item") or own.stop == len(lines):
            return
        following = nodes[own.stop]
        if following.kind != "paragraph" or not (change := self.changes.get(own.stop)):
            return
        words = lines[own.stop].text
        runs_on = words[0].islower() and lines[own.stop - 1].text[-1] not in ".!?"
        is_whole = not self.matched[own.stop] and following.label is None
        if runs_on or (is_whole and _LIMITS.search(words)):
            yield change

    def _read(self, role: str, start: int, end: int) -> Passage:
        spans, is_note = self.edition.within(start, end), self.edition.is_note
        # A footnote that the page happens to put inside a clause is no part of it.
        own = [at for at in spans if is_note(spans.start) or not is_note(at)]
        passage = self._passages[role, start, end] = Passage(
            role,
            spans,
            frozenset([self.changes[at] for at in own if at in self.changes]),
            frozenset([track for at in own if (track := self._tracks[at]) is not None]),
            frozenset([self._retargeted[at] for at in own if at in self._retargeted]),
        )
        return passage
