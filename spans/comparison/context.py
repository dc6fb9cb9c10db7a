"""Whether what governs a sentence is still the same.

Links are not compared as such, since they come and go with a term's frequency, a cap or a
format. What counts is a change in the text that either version links to, or a real move.
"""

from collections.abc import Iterator

from spans.comparison.matches import Match, Matches
from spans.comparison.sides import Passage, Side

_ABOVE = ("heading", "lead_in", "header_row")
_READ_WITH = ("paragraph", "lead_in", "header_row")
_DISPLACED = None


class Context:
    def __init__(
        self,
        matches: Matches,
        tracks: dict[Match, int],
        changes: list[Match],
        retargeted: set[Match],
    ) -> None:
        self._tracks, self._retargeted = tracks, retargeted
        self._old, self._new = (Side(matches, n, changes, tracks, retargeted) for n in (0, 1))
        # A PDF's outline is inferred from its type, and may differ though nothing did.
        self._is_paged = matches.old.is_paged or matches.new.is_paged

    def disturbance(self, match: Match) -> tuple[set[Match], bool]:
        """The changes that bear on a match, and whether it stands with or leads to other words."""
        found = set(self._disturbances(match))
        return {cause for cause in found if cause}, _DISPLACED in found or match in self._retargeted

    def _disturbances(self, match: Match) -> Iterator[Match | None]:
        old, new = self._old, self._new
        before, after = old.governing(match), new.governing(match)
        for side, passages, other, others in ((old, before, new, after), (new, after, old, before)):
            yield from side.adjoining(match)
            for passage in passages:
                # A table's header is printed again on each page, so any copy will do.
                if passage.role == "header_row" and any(
                    x.role == passage.role and other.text(x) == side.text(passage) for x in others
                ):
                    continue
                if passage.causes:
                    yield from passage.causes
                elif passage.retargeted and passage.role in _READ_WITH:
                    yield from passage.retargeted
                elif self._is_rearranged(match, passage):
                    yield _DISPLACED
                else:
                    # The far end, since a paragraph may have been parted anywhere.
                    far = passage.spans[0 if passage.spans[0] < match[side.number][0] else -1]
                    linked = side.matched[far if passage.role == "paragraph" else passage.spans[0]]
                    if linked and linked is not match and not other.links_to(linked, others):
                        yield from self._linked_once(match, linked, passage)

    def _is_rearranged(self, match: Match, passage: Passage) -> bool:
        if passage.role == "paragraph":
            return not passage.tracks <= {self._tracks[match]}
        return len(passage.tracks) > 1

    def _linked_once(self, match: Match, linked: Match, passage: Passage) -> Iterator[Match | None]:
        """Both versions have this text, but only one links it to the match."""
        has_moved = self._tracks[linked] != self._tracks[match]
        if linked.old.start in self._old.titles or linked.new.start in self._new.titles:
            return
        if passage.role in _ABOVE:
            # Where nothing moved, a heading's rank or an item's depth has changed.
            if has_moved or self._shows_same_outline(match, passage.role):
                yield _DISPLACED
        elif passage.role in ("paragraph", "exception") and not has_moved:
            for side in (self._old, self._new):
                yield from map(side.changes.get, side.strangers_between(match, linked))
        elif passage.role == "exception":
            yield _DISPLACED
        elif passage.role == "referrer":
            yield from passage.retargeted

    def _shows_same_outline(self, match: Match, role: str) -> bool:
        """Not so where a heading lost its markup, or a whole list or table did."""
        telling = [
            side.matched[index]
            for side in (self._old, self._new)
            for passage in side.governing(match)
            if passage.role == role
            for index in (passage.spans.start, passage.spans.stop)[: 1 if role == "heading" else 2]
        ]
        telling += [match] if role == "heading" else []
        before, after = self._old.edition.lines, self._new.edition.lines
        return not self._is_paged and all(
            before[old.start].kind == after[new.start].kind for old, new in filter(None, telling)
        )
