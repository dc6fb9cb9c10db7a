"""The number that opens a clause: "7.1", "(b)", "Article IV", "Appendix A"."""

import re
from typing import NamedTuple

Address = tuple[str, ...]

ANNEX = r"(?i:appendix|annex|exhibit|schedule|attachment|addendum)"
DOTTED = r"(?:\d{1,3}|[A-Z](?!\.\d{3}))(?:\.\d{1,3}){1,8}"  # X.509 is a name.
PLAIN = r"\d{1,3}|[IVX]{2,5}|[A-Z]"
COUNTER = r"\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5}"

_BEFORE_TITLE = r"(?:\s*[.:–—-]\s*|\s+(?![a-z\d(])|$)"
_ANNEX = re.compile(rf"({ANNEX})\s+({DOTTED}|{PLAIN})\b{_BEFORE_TITLE}")
_NAMED = re.compile(
    rf"(?:(?i:section|article|clause|rule)\s+|§\s*)({DOTTED}|{PLAIN})\b(?!\.\d){_BEFORE_TITLE}"
)
_DOTTED = re.compile(rf"({DOTTED})\.?(?:\s+|$)")
_COUNTED = re.compile(rf"(\(?)({COUNTER})([.)])(?:\s+|$)")
_BARE = re.compile(r"(\d{1,2})\s+")
_ROMAN = [
    tens + ones
    for tens in ("", "x", "xx", "xxx")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]


class Label(NamedTuple):
    address: Address
    style: str  # "annex", "full" for a number that stands alone, or a list's marks, as "(a)".
    length: int

    @property
    def is_relative(self) -> bool:
        return self.style not in ("annex", "full")

    @property
    def opens_list(self) -> bool:
        return self.address[-1].lower() in ("1", "a", "i")

    def follows(self, other: "Label") -> bool:
        """Whether this is next in the same list: "(i)" follows "(h)", and "(ii)" follows "(i)"."""
        if not self.is_relative or self.style != other.style:
            return False
        return self.address[-1].lower() in _successors(other.address[-1].lower())


def read_label(words: str, *, is_heading: bool) -> Label | None:
    if found := _ANNEX.match(words):
        return Label(annex_address(found[1], found[2]), "annex", found.end())
    if found := _NAMED.match(words) or _DOTTED.match(words):
        return Label(address_of(found[1]), "full", found.end())
    if found := _COUNTED.match(words):
        opening, counter, closing = found.groups()
        alphabet = "1" if counter.isdigit() else "a" if counter.islower() else "A"
        return Label(address_of(counter), opening + alphabet + closing, found.end())
    if is_heading and (found := _BARE.match(words)):
        return Label(address_of(found[1]), "1.", found.end())
    return None


def address_of(number: str) -> Address:
    """The same for "4.01(b)" and "4.1.b", and for "4.0" and "4"."""
    parts = re.findall(r"\w+", number.removesuffix(".0"))
    return tuple(part.lstrip("0") or "0" for part in parts)


def annex_address(kind: str, number: str) -> Address:
    return (f"{kind.lower()} {number}",)


def _successors(counter: str) -> list[str]:
    if counter.isdigit():
        return [str(int(counter) + 1)]
    letters = [chr(ord(counter) + 1)] if len(counter) == 1 else []
    return letters + (_ROMAN[_ROMAN.index(counter) + 1 :][:1] if counter in _ROMAN else [])
