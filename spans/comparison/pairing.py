"""Pairing the spans of two versions, surest evidence first."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterator

from rapidfuzz.distance import Indel

from spans.comparison.edition import Edition
from spans.comparison.matches import Matches
from spans.comparison.resemblance import pair_edits_in_place, pair_moved_edits

_MOST_ALIGNED = 4000  # At once: the memory needed is quadratic.
_MOST_REGROUPED, _MOST_STARTS_TRIED = 60, 4
_DISTINCTIVE_LENGTH = 30

Feature = Callable[[Edition, int], Hashable]


def pair(old: Edition, new: Edition) -> Matches:
    matches = Matches(old, new)
    everything = matches.free()
    # Copies of a sentence are told apart by what they stand under and with.
    for feature in (_in_its_scope, _in_its_paragraph(old, new), _anywhere):
        _pair_unique(matches, feature, *everything)
    _extend(matches)
    for gap in list(matches.gaps()):
        _align(matches, *gap)
    for gap in [*matches.gaps(), matches.free()]:
        _regroup(matches, *gap)
    _extend(matches)
    # A copy that was edited where it stood has not moved to another copy.
    pair_edits_in_place(matches)
    for feature in (_in_its_scope, _if_distinctive):
        _pair_unique(matches, feature, *matches.free())
    _extend(matches)
    pair_moved_edits(matches)
    return matches


def _anywhere(edition: Edition, index: int) -> Hashable:
    return edition.keys[index] or None


def _if_distinctive(edition: Edition, index: int) -> Hashable:
    return edition.keys[index] if len(edition.keys[index]) >= _DISTINCTIVE_LENGTH else None


def _in_its_scope(edition: Edition, index: int) -> Hashable:
    named = [
        address if target is None else edition.keys[target]
        for address, target, _ in edition.pointers.get(index, ())
    ]
    wording = edition.wordings[index]
    if not wording.key:  # "Section 4" is known by what follows it.
        return "", *edition.keys[index + 1 : index + 2]
    return wording.bare, edition.scopes[index], *(named or wording.numbers)


def _in_its_paragraph(*editions: Edition) -> Feature:
    paragraphs = {
        node: hash(tuple(edition.keys[node.first : node.stop]))
        for edition in editions
        for node in edition.document.nodes
    }

    def feature(edition: Edition, index: int) -> Hashable:
        node = edition.document.node_of[index]
        return edition.keys[index], edition.scopes[index], paragraphs[node], index - node.first

    return feature


def _pair_unique(matches: Matches, feature: Feature, olds: list[int], news: list[int]) -> None:
    before, after = _unique(matches.old, feature, olds), _unique(matches.new, feature, news)
    for value, i in before.items():
        if value in after and matches.are_free(i, after[value]):
            matches.add(i, after[value])


def _unique(edition: Edition, feature: Feature, spans: list[int]) -> dict[Hashable, int]:
    values = [feature(edition, index) for index in spans]
    counts = Counter(values)
    return {
        value: index
        for value, index in zip(values, spans, strict=True)
        if value is not None and counts[value] == 1
    }


def _extend(matches: Matches) -> None:
    """Pair the copies that stand next to a match: first within its paragraph, then beyond."""
    old, new = matches.old, matches.new
    for within_block in (True, False):
        edges = [(-1, -1, 1), (len(old.lines), len(new.lines), -1)]
        for olds, news in matches:
            edges += (olds[-1], news[-1], 1), (olds[0], news[0], -1)
        for i, j, step in edges:
            while matches.are_free(i + step, j + step) and old.keys[i + step] == new.keys[j + step]:
                goes_on = _shares_block(old, i, i + step), _shares_block(new, j, j + step)
                i, j = i + step, j + step
                # Backwards, a span may be the last under some other heading.
                if not all(goes_on) and (within_block or (step < 0 and _strays(matches, i, j))):
                    break
                matches.add(i, j)


def _shares_block(edition: Edition, index: int, other: int) -> bool:
    lines = edition.lines
    return 0 <= index < len(lines) and lines[index].block == lines[other].block


def _strays(matches: Matches, i: int, j: int) -> bool:
    return matches.old.scopes[i][:1] != matches.new.scopes[j][:1]


def _align(matches: Matches, olds: list[int], news: list[int]) -> None:
    old_keys, new_keys = matches.old.keys, matches.new.keys
    shared = {old_keys[i] for i in olds} & {new_keys[j] for j in news}
    codes = {key: code for code, key in enumerate(shared)}
    olds = [i for i in olds if old_keys[i] in codes]
    news = [j for j in news if new_keys[j] in codes]
    for at in range(0, min(len(olds), len(news)), _MOST_ALIGNED):
        before, after = olds[at : at + _MOST_ALIGNED], news[at : at + _MOST_ALIGNED]
        edits = Indel.editops(
            [codes[old_keys[i]] for i in before], [codes[new_keys[j]] for j in after]
        )
        for block in edits.as_matching_blocks():
            for step in range(block.size):
                matches.add(before[block.a + step], after[block.b + step])


def _regroup(matches: Matches, olds: list[int], news: list[int]) -> None:
    """Pair runs of spans that spell the same, with labels left out or else left in."""
    old, new = matches.old, matches.new
    for before, after in ((old.key, new.key), (old.literal_key, new.literal_key)):
        firsts = {i: before(i) for i in olds if not matches.of_old[i]}
        seconds = {j: after(j) for j in news if not matches.of_new[j]}
        starts = [*_openers(firsts, seconds), *((i, j) for j, i in _openers(seconds, firsts))]
        for i, j in sorted(starts):
            _pair_runs(matches, firsts, seconds, i, j)


def _pair_runs(
    matches: Matches, firsts: dict[int, str], seconds: dict[int, str], i: int, j: int
) -> None:
    while i in firsts and j in seconds and matches.are_free(i, j):
        if not (sizes := _common_run(matches, firsts, seconds, i, j)):
            return
        matches.add(i, j, *sizes)
        i, j = i + sizes[0], j + sizes[1]


def _openers(shorter: dict[int, str], longer: dict[int, str]) -> Iterator[tuple[int, int]]:
    """Pairs in which the first span is how the second begins."""
    ordered = sorted((key, index) for index, key in longer.items())
    for index, key in shorter.items():
        at = bisect_left(ordered, (key, 0))
        for other_key, other in ordered[at : at + _MOST_STARTS_TRIED] if key else ():
            if other_key.startswith(key):
                yield index, other


def _common_run(
    matches: Matches, firsts: dict[int, str], seconds: dict[int, str], i: int, j: int
) -> tuple[int, int] | None:
    """How many spans from here each version needs until both end on the same words."""
    before, after, olds, news = firsts[i], seconds[j], 1, 1
    if before == after and matches.old.keys[i] == matches.new.keys[j]:
        return None  # Mere copies, which their places must pair.
    while before != after:
        if olds + news > _MOST_REGROUPED:
            return None
        if after.startswith(before) and i + olds in firsts and not matches.of_old[i + olds]:
            before, after, olds = firsts[i + olds], after[len(before) :], olds + 1
        elif before.startswith(after) and j + news in seconds and not matches.of_new[j + news]:
            before, after, news = before[len(after) :], seconds[j + news], news + 1
        else:
            return None
    return olds, news
