"""Hashes of a few phrases, chosen so that two texts with a long run in common share one.

This is winnowing: of every few consecutive phrases, the one with the lowest hash is kept.
"""

from collections.abc import Sequence
from hashlib import blake2b

from spans.chunks import inner_words
from spans.folding import spell_plainly
from spans.quotes import NOTE_MARKS
from spans.terms import terms

PHRASE_TERMS, WINDOW = 5, 4
SURE_RUN = PHRASE_TERMS + WINDOW - 1
MOST_OF_A_PASSAGE = 6


def mark_of(words: Sequence[str]) -> int:
    return int.from_bytes(blake2b(" ".join(words).encode(), digest_size=8).digest(), signed=True)


def winnow(words: Sequence[str]) -> list[int]:
    """In reading order."""
    hashes = [mark_of(words[at : at + PHRASE_TERMS]) for at in range(len(words) - PHRASE_TERMS + 1)]
    windows = (hashes[at : at + WINDOW] for at in range(len(hashes) - WINDOW + 1))
    return list(dict.fromkeys(map(min, windows)))


def readings_of(text: str) -> list[list[str]]:
    """Its terms; and if it has footnote marks, which a passage may lack, those without them too."""
    plain = spell_plainly(text).text
    return list(map(terms, dict.fromkeys([plain, NOTE_MARKS.sub("", plain)])))


def marks_of_text(text: str) -> list[int]:
    return list(dict.fromkeys(mark for words in readings_of(text) for mark in winnow(words)))


def marks_of_long_passage(passage: str) -> list[int]:
    """A text that holds it has one of these. Empty if the passage is too short to be sure."""
    first_line, _, rest = inner_words(spell_plainly(passage).text).partition("\n")
    words = terms(rest)
    if rest and len(words) < SURE_RUN:  # The first line may be a title that the text lacks.
        return []
    marks = winnow(terms(first_line) + words)
    return marks[:: -max(-(-len(marks) // MOST_OF_A_PASSAGE), 1)]
