"""An edit put into a few words: 45 days is now 30 days."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from spans.comparison.wording import Word, edits, is_wordy, words_in
from spans.governing.mentions import written_numbers
from spans.lines import Range

MOST_QUOTED = 10  # Words.


class Swap(NamedTuple):
    """Where words are replaced, `old` and `new` also hold a word that stands beside them."""

    old: str
    new: str
    dropped: str  # The old words alone.

    def __str__(self) -> str:
        old, new = (_isolated(_shortened(words)) for words in (self.old, self.new))
        if not (old and new):
            return f"adds “{new}”" if new else f"drops “{old}”"
        are_figures = old[0].isdigit() and new[0].isdigit()
        return f"{old} is now {new}" if are_figures else f"“{old}” is now “{new}”"

    def place_in(self, claim: str) -> Range | None:
        """Where a claim repeats the old words."""
        words = words_in(claim)
        keys = [word.key.casefold() for word in words]
        for phrase in map(words_in, (self.old, self.dropped)):
            wanted = [word.key.casefold() for word in phrase]
            for at in range(len(keys)) if any(map(is_wordy, phrase)) else ():
                if keys[at : at + len(wanted)] == wanted:
                    return words[at].start, words[at + len(wanted) - 1].end
        return None


def describe(old_text: str, new_text: str) -> list[Swap]:
    """In reading order. Empty if the two are the same words."""
    old, new = words_in(old_text), words_in(new_text)
    swaps, clauses = [], list(written_numbers(old_text))
    for olds, news in edits(old, new):
        is_swap = bool(olds and news) and sum(map(is_wordy, old[olds.start : olds.stop])) < 2
        # A clause's number counts nothing: it goes with the "section" before it.
        counts = is_swap and not any(a <= old[olds.start].start < b for a, b in clauses)
        after = counts and _reads_on(old_text, old, olds.stop, olds.stop)
        before = is_swap and not after and _reads_on(old_text, old, olds.start, olds.start - 1)
        swaps.append(
            Swap(
                old=_text(old_text, old[olds.start - before : olds.stop + after]),
                new=_text(new_text, new[news.start - before : news.stop + after]),
                dropped=_text(old_text, old[olds.start : olds.stop]),
            )
        )
    return swaps


def _reads_on(text: str, words: Sequence[Word], seam: int, neighbour: int) -> bool:
    """Whether there is a word across the seam, in the same cell if this is a table."""
    if not 0 < seam < len(words):
        return False
    return is_wordy(words[neighbour]) and "|" not in text[words[seam - 1].end : words[seam].start]


def _text(text: str, words: Sequence[Word]) -> str:
    return " ".join(text[words[0].start : words[-1].end].split()) if words else ""


def _shortened(text: str) -> str:
    words = words_in(text)
    return text if len(words) <= MOST_QUOTED else f"{text[: words[MOST_QUOTED - 1].end]}…"


def _isolated(text: str) -> str:
    """In an English sentence, a number at the edge of right-to-left words would change sides."""
    if any(unicodedata.bidirectional(each) in ("R", "AL") for each in text):
        return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
    return text
