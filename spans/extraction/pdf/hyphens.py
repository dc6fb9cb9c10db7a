"""Whether a hyphen at the end of a line belongs to the word ("role-based") or only breaks it."""

import re
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_SOFT_HYPHEN = "\N{SOFT HYPHEN}"


class Hyphenation:
    """Decides by how the document spells the word elsewhere, and failing that by its habit."""

    def __init__(self, lines: list[str]) -> None:
        self._words = set(_WORD.findall(" ".join(lines).lower()))
        self._compounds = {pair for word in self._words for pair in pairwise(word.split("-"))}
        evidence = [
            self._evidence(*halves) for pair in pairwise(lines) if (halves := _halves(*pair))
        ]
        self._breaks_syllables = evidence.count(True) > evidence.count(False)

    def only_breaks_word(self, line: str, following: str) -> bool:
        if line.endswith(_SOFT_HYPHEN):
            return len(line) > 1
        if not (halves := _halves(line, following)):
            return False
        evidence = self._evidence(*halves)
        return self._breaks_syllables if evidence is None else evidence

    def _evidence(self, head: str, tail: str) -> bool | None:
        if (head, tail) in self._compounds:
            return False
        return True if head + tail in self._words else None


def ends_mid_word(line: str, following: str) -> bool:
    """Not so for a dash between words, nor in "pre- and post-award"."""
    suspended = following.startswith(("and ", "or "))
    return line.endswith(("-", "–")) and line[-2:-1].isalnum() and not suspended


def is_unspaced(line: str, following: str) -> bool:
    """Chinese and Japanese wrap anywhere, with no space."""
    return bool(_UNSPACED.match(line[-1] + following[0]))


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """The letters on either side of a line-end hyphen. One next to a digit is always real."""
    if not (line.endswith("-") and ends_mid_word(line, following)):
        return None
    head = re.split(r"\W", line[-40:-1])[-1]
    tail = re.split(r"\W", following[:40])[0]
    return (head.lower(), tail) if head.isalpha() and tail.isalpha() and tail.islower() else None
