"""The differences between two versions, as runs of whole spans."""

from collections.abc import Iterator
from itertools import groupby, pairwise, starmap, zip_longest

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches

_TOP = Match(range(0), range(0))


def insertions_and_removals(matches: Matches, tracks: dict[Match, int]) -> Iterator[Match]:
    """What was put in just where something was taken out replaces it."""
    removed = _runs(matches.old, matches.of_old, tracks)
    added = _runs(matches.new, matches.of_new, tracks)
    for after in removed | added:
        old, new = after
        for gone, come in zip_longest(removed.get(after, ()), added.get(after, ())):
            old, new = gone or _just_after(old), come or _just_after(new)
            yield Match(old, new)


def joined(moves: list[Match]) -> list[Match]:
    """Matches, given in order, with those that adjoin in both versions made one."""
    runs: list[Match] = []
    for old, new in moves:
        if runs and (runs[-1].old.stop, runs[-1].new.stop) == (old.start, new.start):
            first = runs.pop()
            runs.append(Match(range(first.old.start, old.stop), range(first.new.start, new.stop)))
        else:
            runs.append(Match(old, new))
    return runs


def _runs(
    edition: Edition, matched: list[Match | None], tracks: dict[Match, int]
) -> dict[Match, list[range]]:
    """The runs of unmatched spans, by the match that they stand after."""
    runs: dict[Match, list[range]] = {}
    stayed = previous = _TOP
    for match, group in groupby(range(len(matched)), key=matched.__getitem__):
        if match:
            previous, stayed = match, stayed if tracks[match] else match
        elif worded := [index for index in group if index not in edition.fillers]:
            stop = worded[-1] + 1
            following = matched[stop] if stop < len(matched) else None
            moved_along = following and tracks[following] == tracks.get(previous)
            # One for each section, so that a cause is no longer than it needs to be.
            starts = [at for at in worded[1:] if edition.lines[at].kind == "heading"]
            sections = starmap(range, pairwise([worded[0], *starts, stop]))
            runs.setdefault(previous if moved_along else stayed, []).extend(sections)
    return runs


def _just_after(spans: range) -> range:
    return range(spans.stop, spans.stop)
