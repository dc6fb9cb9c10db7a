"""The differences between two versions, as runs of whole spans."""

from collections.abc import Iterator
from itertools import groupby

from spans.comparison.edition import Edition
from spans.comparison.matches import Match, Matches

_TOP = Match(range(0), range(0))


def insertions_and_removals(matches: Matches, tracks: dict[Match, int]) -> Iterator[Match]:
    """What was put in just where something was taken out replaces it."""
    added: dict[Match, list[range]] = {}
    for after, run in _runs(matches.new, matches.of_new, tracks):
        added.setdefault(after, []).append(run)
    for after, run in _runs(matches.old, matches.of_old, tracks):
        yield Match(run, added[after].pop(0) if added.get(after) else _just_after(after.new))
    for after, runs in added.items():
        yield from (Match(_just_after(after.old), run) for run in runs)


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
) -> Iterator[tuple[Match, range]]:
    """Each run of unmatched spans, with the match that it stands after."""
    stayed = previous = _TOP
    for match, group in groupby(range(len(matched)), key=matched.__getitem__):
        if match:
            previous, stayed = match, stayed if tracks[match] else match
        elif worded := [index for index in group if index not in edition.fillers]:
            run = range(worded[0], worded[-1] + 1)
            following = matched[run.stop] if run.stop < len(matched) else None
            moved_along = following and tracks[following] == tracks.get(previous)
            yield previous if moved_along else stayed, run


def _just_after(spans: range) -> range:
    return range(spans.stop, spans.stop)
