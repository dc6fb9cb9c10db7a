"""How the text of cases is compared: to find duplicates, to search, and as tags."""

import re
import unicodedata
from hashlib import blake2b

# In a number, punctuation is part of the value: 1.5 is not 15, and -5 is not 5.
_NUMBER = re.compile(r"((?:(?<!\w)[-.])?\d+(?:[-\u2013.,:/]\d+)*)")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")


class _Kept(dict[int, int | None]):
    """For `str.translate`: all but spacing, punctuation and what is invisible."""

    def __missing__(self, point: int) -> int | None:
        category = unicodedata.category(chr(point))
        is_dropped = category[0] in "PZ" or category in ("Cc", "Cf")
        self[point] = None if is_dropped and chr(point) not in "%\u2030" else point
        return self[point]


_KEPT = _Kept()


def fold_case(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def as_tag(text: str) -> str:
    return " ".join(text.lower().split())


def likeness(question: str, claim: str) -> int:
    """Equal for the same two texts, whatever their case, spacing and punctuation."""
    digest = blake2b(f"{_bare(question)}\0{_bare(claim)}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _bare(text: str) -> str:
    parts = _NUMBER.split(fold_case(text))
    parts[::2] = (words.translate(_KEPT) for words in parts[::2])
    parts[1::2] = (_THOUSANDS.sub("", number).replace("\u2013", "-") for number in parts[1::2])
    return " ".join(parts)
