"""Pairing what is left by shared words. This only ever tells "edited" from "removed"."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from rapidfuzz.distance import LCSseq

from spans.comparison.edition import Edition
from spans.comparison.matches import Matches
from spans.folding import UNSPACED, WORD_CHARACTER

_ALONE_IN_PLACE, _IN_PLACE, _ELSEWHERE = 0.4, 0.5, 0.6
_FEWEST_WORDS_TO_MOVE = 4
# Among many spans, each is compared only with the nearest few that share its rarest words.
_MOST_COMPARED_IN_FULL, _RAREST, _NEAREST = 20, 5, 4
_WORD = re.compile(rf"{WORD_CHARACTER}+|[{UNSPACED}]")

Words = dict[int, list[int]]


def pair_edits_in_place(matches: Matches) -> None:
    for olds, news in list(matches.gaps()):
        is_alone = len(olds) == len(news) == 1
        kinds = {matches.old.lines[olds[0]].kind, matches.new.lines[news[0]].kind}
        if is_alone and kinds == {"heading"}:
            matches.add(olds[0], news[0])
        else:
            before, after = _words(matches.old, olds), _words(matches.new, news)
            _pair_best(matches, before, after, _ALONE_IN_PLACE if is_alone else _IN_PLACE)


def pair_moved_edits(matches: Matches) -> None:
    olds, news = matches.free()
    before = _words(matches.old, olds, _FEWEST_WORDS_TO_MOVE)
    _pair_best(matches, before, _words(matches.new, news, _FEWEST_WORDS_TO_MOVE), _ELSEWHERE)


def _words(edition: Edition, spans: list[int], fewest: int = 1) -> Words:
    found = ((at, _WORD.findall(edition.wordings[at].bare.casefold())) for at in spans)
    return {at: [*map(hash, words)] for at, words in found if len(words) >= fewest}


def _pair_best(matches: Matches, before: Words, after: Words, least: float) -> None:
    news = list(after)
    scored = [
        (-score, distance, i, news[place])
        for i, place, distance in _candidates(before, after)
        if (score := _score(before[i], after[news[place]])) >= least
    ]
    for _, _, i, j in sorted(scored):
        if matches.are_free(i, j):
            matches.add(i, j)


def _candidates(before: Words, after: Words) -> Iterator[tuple[int, int, int]]:
    """An old span, a place among the new ones, and how far that is from its own."""
    places = defaultdict(list)
    is_few = len(after) <= _MOST_COMPARED_IN_FULL
    for place, words in enumerate(() if is_few else after.values()):
        for word in set(words):
            places[word].append(place)
    rarity = {word: (len(found), found[0]) for word, found in places.items()}
    for rank, (i, words) in enumerate(before.items()):
        own = rank * len(after) // len(before)
        tried = set(range(len(after)) if is_few else [own])
        for word in sorted(filter(rarity.get, words), key=rarity.__getitem__)[:_RAREST]:
            found = places[word]
            first = max(0, min(bisect_left(found, own) - _NEAREST // 2, len(found) - _NEAREST))
            tried.update(found[first : first + _NEAREST])
        yield from ((i, place, abs(place - own)) for place in tried)


def _score(old: list[int], new: list[int]) -> float:
    """The share of words in common. A sentence that only grew or shrank counts as close."""
    common = LCSseq.similarity(old, new)
    share = 2 * common / (len(old) + len(new))
    if common == min(len(old), len(new)) >= 3 and share < _ELSEWHERE:
        shorter, longer = sorted((old, new), key=len)
        if any(longer[at : at + common] == shorter for at in range(len(longer) - common + 1)):
            return _ELSEWHERE
    return share
