"""How two wordings differ, in whole words and in runs that a person can read."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from spans.folding import COMBINING, WORD_CHARACTER, drop_line_markers, space_evenly, spell_plainly

MOST_PAIRS = 25_000_000  # Of words. Past this, a stretch is shown as replaced whole.
PHRASE = 3  # Words. Fewer than this are often shared by chance.
RELATED = 1 / 3  # Of the shorter sentence's words.

_LETTERS = rf"(?>(?:{WORD_CHARACTER}|[{COMBINING}])+)"
_JOINT = r"(?:[-'./_@&]|(?<=\d)[,:٫٬](?=\d))"
_WORD = re.compile(
    rf"[−+]?[$€£¥₹]?(?:(?<!\w)\.(?=\d))?{_LETTERS}(?>(?:{_JOINT}{_LETTERS})*)[%٪]?"
    rf"|\.{{2,}}|\S(?>(?:[{COMBINING}\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*)"
)


class Word(NamedTuple):
    """A word, a number, a punctuation mark, or one character of a script without spaces."""

    key: str
    start: int
    end: int
    sentence: int = 0


class Edit(NamedTuple):
    """The indices of some old words, and of the new words that take their place."""

    old: range
    new: range


class _Match(NamedTuple):
    old: int
    new: int
    size: int


def words_in(text: str, sentence: int = 0) -> list[Word]:
    """Found in the folded text, so that what folding forgives is never a difference."""
    plain = drop_line_markers(spell_plainly(text))
    even = space_evenly(plain.text)
    words: list[Word] = []
    start = None
    for word in _WORD.finditer(even.text):
        start = word.start() if start is None else start
        # One character may fold to several words, as some Arabic ligatures do.
        if (place := even.origin(start, word.end())) and (place := plain.origin(*place)):
            words.append(Word(even.text[start : word.end()], *place, sentence))
            start = None
    return words


def edits(old: Sequence[Word], new: Sequence[Word]) -> list[Edit]:
    matches = _matches([word.key for word in old], [word.key for word in new])
    if matches == [(0, 0, len(old))] and len(old) == len(new):
        return []
    # A sentence without a counterpart is struck or added whole: it lends no "the" or full stop.
    olds, news = _related_sentences(old, new, _without_confetti(old, new, matches))
    matches = _matches(
        [word.key if word.sentence in olds else "old only" for word in old],
        [word.key if word.sentence in news else "new only" for word in new],
    )
    gaps = _gaps(_without_confetti(old, new, matches), len(old), len(new))
    return [gap for gap in gaps if gap.old or gap.new]


def _matches(old: Sequence[str], new: Sequence[str]) -> list[_Match]:
    """Phrases first, or a kept sentence's words may be matched here and there in its neighbours."""
    phrases = _common(
        *([*zip(*(x[at:] for at in range(PHRASE)), strict=False)] for x in (old, new))
    )
    found = list(phrases)
    for olds, news in _gaps(phrases, len(old), len(new)):
        between = _common(old[olds.start : olds.stop], new[news.start : news.stop])
        found += [_Match(olds.start + a, news.start + b, size) for a, b, size in between]
    joined: list[_Match] = []
    for match in sorted(found):
        if joined and not any(_gap(joined[-1], match)):
            joined[-1] = joined[-1]._replace(size=joined[-1].size + match.size)
        else:
            joined.append(match)
    return joined


def _common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[_Match]:
    if len(old) * len(new) > MOST_PAIRS:
        return [_Match(0, 0, len(old))] if old == new else []
    blocks = Indel.editops(old, new).as_matching_blocks()
    return [_Match(block.a, block.b, block.size) for block in blocks if block.size]


def _gap(before: _Match, after: _Match) -> Edit:
    return Edit(
        range(before.old + before.size, after.old), range(before.new + before.size, after.new)
    )


def _gaps(matches: Sequence[_Match], olds: int, news: int) -> Iterator[Edit]:
    return (_gap(*pair) for pair in pairwise([_Match(0, 0, 0), *matches, _Match(olds, news, 0)]))


def _without_confetti(
    old: Sequence[Word], new: Sequence[Word], matches: Sequence[_Match]
) -> list[_Match]:
    """Drops the few words that happen to survive in the middle of a rewriting."""
    kept = [_Match(0, 0, 0)]
    for match in [*matches, _Match(len(old), len(new), 0)]:
        while len(kept) > 1 and not _holds_an_edge(old, new, kept[-1]):
            before, after = _gap(kept[-2], kept[-1]), _gap(kept[-1], match)
            is_rewriting = (before.old or after.old) and (before.new or after.new)
            smaller = min(max(map(len, before)), max(map(len, after)))
            if not is_rewriting or kept[-1].size > min(smaller, PHRASE):
                break
            kept.pop()
        kept.append(match)
    return kept[1:-1]


def _holds_an_edge(old: Sequence[Word], new: Sequence[Word], match: _Match) -> bool:
    """Whether a sentence of each version begins or ends with the match."""

    def is_edge(words: Sequence[Word], at: int) -> bool:
        return at in (0, len(words)) or words[at - 1].sentence != words[at].sentence

    return any(
        is_edge(old, match.old + step) and is_edge(new, match.new + step)
        for step in range(match.size + 1)
    )


def _related_sentences(
    old: Sequence[Word], new: Sequence[Word], matches: Sequence[_Match]
) -> tuple[set[int], set[int]]:
    olds, news = (Counter(x.sentence for x in words if is_wordy(x)) for words in (old, new))
    shared = Counter(
        (old[match.old + step].sentence, new[match.new + step].sentence)
        for match in matches
        for step in range(match.size)
        if is_wordy(old[match.old + step])
    )
    pairs = [(a, b) for (a, b), count in shared.items() if count > RELATED * min(olds[a], news[b])]
    return {a for a, _ in pairs}, {b for _, b in pairs}


def is_wordy(word: Word) -> bool:
    return any(map(str.isalnum, word.key))
