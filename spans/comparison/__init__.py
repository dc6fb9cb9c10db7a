"""Following the spans of one version into another.

Spans are paired first, and only then judged: a pairing never decides that words are the same.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from spans.comparison.changes import insertions_and_removals, joined
from spans.comparison.context import Context
from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches
from spans.comparison.overrides import overridden
from spans.comparison.pairing import pair
from spans.comparison.pointers import points_elsewhere
from spans.comparison.restyling import is_restyled
from spans.comparison.result import Alignment, Change, Fate, Trace
from spans.comparison.sameness import has_same_words
from spans.folding import fold
from spans.lines import Line

__all__ = ["Alignment", "Change", "Fate", "Trace", "compare"]


def compare(old: Sequence[Line], new: Sequence[Line]) -> Alignment:
    fold_once = cache(fold)
    matches = pair(Edition(old, fold_once), Edition(new, fold_once))
    tracks = matches.tracks()
    same: list[Match] = []
    edits: list[Match] = []
    for match in matches:
        (same if has_same_words(matches, match) else edits).append(match)
    unmatched = list(insertions_and_removals(matches, tracks))
    retargeted = {match for match in same if points_elsewhere(matches, match)}
    context = Context(
        matches,
        tracks,
        changes=[*unmatched, *(edit for edit in edits if not is_restyled(matches, edit))],
        retargeted=retargeted,
    )
    causes, displaced = {}, []
    for match in same:
        causes[match], is_displaced = context.disturbance(match)
        if is_displaced and not causes[match]:
            displaced.append(match)
    blamed = {cause for found in causes.values() for cause in found if cause in retargeted}
    moves = joined([match for match in displaced if match not in blamed])
    changes = {*edits, *unmatched, *blamed, *moves}
    # Whoever reads an edit again must also see what changed in the text that governs it.
    causes |= {edit: context.disturbance(edit)[0] & changes for edit in edits}
    for match, override in overridden(matches, [*edits, *unmatched]):
        causes[match].add(override)
    return _alignment(matches, [*edits, *unmatched, *blamed, *moves], causes, set(edits))


def _alignment(
    matches: Matches, changes: list[Match], causes: dict[Match, set[Match]], edits: set[Match]
) -> Alignment:
    old, new = matches.old, matches.new
    changes.sort(key=lambda change: (change.new.start, change.new.stop, change.old.start))
    numbers = {change: number for number, change in enumerate(changes)}
    own_change = {index: change for change in changes for index in change.old}
    traces: list[Trace] = []
    for index, (line, match) in enumerate(zip(old.lines, matches.of_old, strict=True)):
        change = own_change.get(index)
        because = {change} if change else set()
        if match:
            because.update(causes.get(match, ()))
            place = new.extent(match.new)
            fate = Fate.CONTEXT_CHANGED if because else Fate.UNCHANGED
            fate = Fate.EDITED if match in edits else fate
        else:
            at = new.extent(change.new)[0] if change else traces[-1].new[1] if traces else 0
            fate, place = Fate.REMOVED, (at, at)
        numbered = tuple(sorted([numbers[cause] for cause in because]))
        traces.append(Trace(fate, (line.start, line.end), place, numbered))
    return Alignment(
        traces,
        [Change(old.extent(change.old), new.extent(change.new)) for change in changes],
        sorted(_seams(matches)),
    )


def _seams(matches: Matches) -> Iterator[int]:
    """The old spans that no longer come straight after the one before, footnotes aside."""
    old, new = matches.old, matches.new
    for notes in (False, True):
        before, after = (
            [
                at
                for at in range(len(edition.lines))
                if edition.is_note(at) == notes and at not in edition.fillers
            ]
            for edition in (old, new)
        )
        preceding = dict(zip(after[1:], after, strict=False))
        for previous, index in pairwise(before):
            match = matches.of_old[index]
            if match and match is not matches.of_old[previous]:
                j = preceding.get(match.new.start)
                if j is None or not matches.correspond(previous, j):
                    yield index
