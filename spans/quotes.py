"""Finding a quote in a text. Offsets count code points of the original text, end exclusive."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from spans.folding import (
    COMBINING,
    NUMBER_START,
    UNSPACED,
    WORD_CHARACTER,
    Rewritten,
    drop_line_markers,
    fold,
    is_surely_folded,
    space_evenly,
    spell_plainly,
)
from spans.markup import without_markup

__all__ = ["Haystack", "choose", "fold", "without_markup"]

Place = tuple[int, int]

_WORD_END = rf"(?:{WORD_CHARACTER}|[{COMBINING}](?<![{UNSPACED}\u20e3]))"
_EMOJI_TAIL = "\u200d\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e01ef"
_HAN_NUMERAL = "[〇零一二三四五六七八九十百千万萬亿億]"


def _either_side(before: str, joint: str, after: str) -> str:
    return f"(?<={before})(?={joint}{after})|(?<={before}{joint})(?={after})"


# Matches, with no width, wherever a quote may neither start nor end.
_UNBREAKABLE = re.compile(
    "|".join(
        [
            rf"(?<={_WORD_END})(?={WORD_CHARACTER})",
            rf"(?<=\S)(?=[{COMBINING}{_EMOJI_TAIL}])|(?<=\u200d)",
            _either_side(_WORD_END, "[-'_]", WORD_CHARACTER),  # can't, non-refundable
            _either_side(r"\d", "[.,:/⁄‒–\u066b\u066c]", r"\d"),  # 2.5, 9:30, 3–5
            # Thousands. After an ordinary space, 250 may well be a number of its own.
            _either_side(r"\d", "[\u00a0\u2007\u2009\u202f]", r"\d{3}(?!\d)"),
            _either_side(r"\d", " ", r"0\d\d(?!\d)"),
            r"(?<=\.)(?<![\w.)\"']\.)(?=\d)",  # .5
            rf"(?<=[-+±‒–−])(?<!--)(?<!{WORD_CHARACTER}–)(?={NUMBER_START})",  # -5, -$5
            r"(?<=[-−][$€£¥₹])(?=\d)",
            rf"(?<=\d)(?=[百千万萬亿億])|(?<={_HAN_NUMERAL})(?={_HAN_NUMERAL})",
        ]
    )
)
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff][\U0001f1e6-\U0001f1ff]")
_LIST_OPENING = re.compile(r"(?:\A\s*|: )[-*] ")
# Only where it clings to the end of a word: "[30] days" and "$[500]" are figures, 10^2 a power.
NOTE_MARKS = re.compile(
    rf"\[(?<=[\w.,;:!?%)\"'。、]\[)\d{{1,3}}\](?>(?:\[\d{{1,3}}\]){{0,9}})"
    rf"(?!{WORD_CHARACTER}|[.,:/]\d)"
)
_INLINE_BULLET = re.compile(r" (?=[-*] )")


class _Reading:
    """One folded form of a text."""

    def __init__(self, plain: Rewritten) -> None:
        self.plain = plain
        self.folded = space_evenly(plain.text)
        # A flag is a pair of like characters, so its neighbours do not show where it ends.
        flags = () if plain.text.isascii() else _FLAG.finditer(plain.text)
        self._inside_flags = frozenset(flag.start() + 1 for flag in flags)

    def places(self, needle: str) -> Iterator[Place]:
        for start in _occurrences(self.folded.text, needle):
            place = self.folded.origin(start, start + len(needle))
            if place is None or self._cuts(place[0]) or self._cuts(place[1]):
                continue
            if original := self.plain.origin(*place):
                yield original

    def _cuts(self, offset: int) -> bool:
        return bool(_UNBREAKABLE.match(self.plain.text, offset)) or offset in self._inside_flags


def _readings(plain: Rewritten) -> tuple[_Reading, _Reading]:
    """A dash that opens a line may be a bullet or part of the sentence, so read it both ways."""
    unmarked = drop_line_markers(plain)
    literal = _Reading(plain)
    return literal, (literal if unmarked is plain else _Reading(unmarked))


class Haystack:
    """A text prepared for finding quotes. It never changes, so threads may share it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._readings = _readings(spell_plainly(text))

    @cached_property
    def _without_note_marks(self) -> tuple[_Reading, _Reading] | None:
        plain = self._readings[0].plain
        bare = plain.replace(NOTE_MARKS, "")
        return None if bare is plain else _readings(bare)

    def find(self, quote: str) -> list[Place]:
        """Every place that holds the quote's words, in order. Places may overlap.

        Failing that, the places that hold them once the text's footnote marks are passed over.
        """
        places = self._find_any_wording(quote, self._readings)
        if not places and self._without_note_marks:
            return self._find_any_wording(quote, self._without_note_marks)
        return places

    def _find_any_wording(self, quote: str, readings: tuple[_Reading, _Reading]) -> list[Place]:
        for wording in _wordings(quote):
            if places := self._find(wording.strip(), readings):
                return places
        return []

    def _find(self, quote: str, readings: tuple[_Reading, _Reading]) -> list[Place]:
        places: list[Place] = []
        pairs = zip(readings, _needles(quote), strict=True)
        for reading, (needle, opening, closing) in dict.fromkeys(pairs):
            if not needle:
                continue
            known_starts, known_ends = {start for start, _ in places}, {end for _, end in places}
            for start, end in reading.places(needle):
                # A verbatim quote gets back its own range, with the markup at its edges.
                if self.text.endswith(opening, 0, start):
                    start -= len(opening)
                if self.text.startswith(closing, end):
                    end += len(closing)
                if start not in known_starts and end not in known_ends:
                    places.append((start, end))
        return sorted(places)


def _wordings(quote: str) -> Iterator[str]:
    """The quote as sent, then as the library would hold it if it is Markdown or HTML."""
    yield quote
    if (words := without_markup(quote)) != quote:
        yield words
    if _LIST_OPENING.search(quote):  # Perhaps a list whose line breaks were lost.
        yield without_markup(_INLINE_BULLET.sub("\n", quote))


class _Needle(NamedTuple):
    """A folded quote, and what folding dropped from its two ends."""

    text: str
    opening: str = ""
    closing: str = ""


def _needles(quote: str) -> list[_Needle]:
    """One for each reading."""
    if is_surely_folded(quote):
        return [_Needle(quote)] * 2
    return [_needle(quote, quoted) for quoted in _readings(spell_plainly(quote))]


def _needle(quote: str, quoted: _Reading) -> _Needle:
    kept = quoted.folded.origin(0, len(quoted.folded.text))
    start, end = (kept and quoted.plain.origin(*kept)) or (0, len(quote))
    return _Needle(quoted.folded.text, quote[:start], quote[end:])


def _occurrences(text: str, needle: str) -> Iterator[int]:
    """Every start, overlapping ones too, in linear time."""
    start = text.find(needle)
    while start >= 0:
        yield start
        previous, start = start, text.find(needle, start + 1)
        if 0 < (period := start - previous) < len(needle):
            # In repeating text, compare only the new part, not the whole needle each time.
            tail = needle[-period:]
            while text.startswith(tail, start + len(needle)):
                yield start
                start += period


def choose(text: str, places: list[Place], start: int | None, end: int | None) -> Place | None:
    """The only place, or the one that the sender's offsets name exactly."""
    if len(places) == 1:
        return places[0]
    if not places or (start is None and end is None):
        return None
    named = _named(text, places, start, end, "utf-32-le") or (
        _named(text, places, start, end, "utf-16-le") | _named(text, places, start, end, "utf-8")
    )
    return named.pop() if len(named) == 1 else None


def _named(
    text: str, places: list[Place], start: int | None, end: int | None, encoding: str
) -> set[Place]:
    """The places that the offsets name, if they count the units of this encoding."""
    try:
        if start is not None:
            start = len(text) - len(text[_code_points(text, start, encoding) :].lstrip())
        if end is not None:
            end = len(text[: _code_points(text, end, encoding)].rstrip())
    except ValueError:
        return set()
    return {place for place in places if start in (None, place[0]) and end in (None, place[1])}


def _code_points(text: str, units: int, encoding: str) -> int:
    size = units * len(" ".encode(encoding))
    encoded = text[:units].encode(encoding, "surrogatepass")
    if not 0 <= size <= len(encoded):
        raise ValueError("The offset is outside the text.")
    # Decoding raises a ValueError too, if the offset is inside a character.
    return len(encoded[:size].decode(encoding))
