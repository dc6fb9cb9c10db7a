"""The comparable form of a text, with a way back to the original's offsets.

Folding has two steps. `spell_plainly` settles which characters are there, and leaves the spaces
and dashes that show where words end. `space_evenly` then settles those too.
"""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple


def _character_class(characters: Iterable[str]) -> str:
    """Write characters, given in order, as the ranges inside a regular expression's brackets."""
    ranges: list[list[str]] = []
    for character in characters:
        if ranges and ord(ranges[-1][1]) + 1 == ord(character):
            ranges[-1][1] = character
        else:
            ranges.append([character, character])
    return "".join(f"{first}-{last}" for first, last in ranges)


def _plain_spellings() -> dict[str, str]:
    # Not all of NFKC, which would turn 10² into 102 and 1½ into 11⁄2.
    shapes = ("<wide>", "<narrow>", "<small>", "<initial>", "<medial>", "<final>", "<isolated>")
    ligatures_and_radicals = re.compile("[ĲĳµǄ-ǌ…‥\u0e33\u2e80-\u2fdf\ufb00-\ufb4f]")
    spellings = {}
    for character in map(chr, chain(range(0xA0, 0x10000), range(0x2F800, 0x2FA20))):
        if decomposition := unicodedata.decomposition(character):
            is_variant = decomposition.startswith(shapes) or ligatures_and_radicals.match(character)
            plain = unicodedata.normalize("NFKC" if is_variant else "NFC", character)
            if plain != character:
                spellings[character] = plain
    for variants, plain in [
        ("‘’‚‛′ʼ´‹›", "'"),
        ("“”„‟″«»", '"'),
        ("\u2010\u2011", "-"),
        ("\u00ad\u061c\u200b\u200c\u200e\u200f\u2060\ufeff", ""),
        ("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
    ]:
        spellings.update(dict.fromkeys(variants, plain))
    return spellings


# Accents, vowel signs, and the parts of a Hangul syllable that follow its first.
COMBINING = "\u1160-\u11ff" + _character_class(
    character
    for character in map(chr, chain(range(0x300, 0x3100), range(0xA600, 0xAC00)))
    if unicodedata.category(character).startswith("M")
)
COMBINING += "\ufb1e\ufe20-\ufe2f"
# Thai, Lao, Burmese, Khmer, Japanese and Chinese, without their decimal digits.
UNSPACED = (
    "\u0e01-\u0e4f\u0e81-\u0ecf\u1000-\u103f\u1780-\u17df"
    "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
WORD_CHARACTER = rf"[^\W_{UNSPACED}]"
NUMBER_START = r"[$€£¥₹]?\.?\d"

_SPELLINGS = _plain_spellings()
# Each pattern opens with a plain character or class, which lets the engine skip ahead quickly.
_VARIANT = re.compile(rf"[^\0-\x7f](?<=[{_character_class(sorted(_SPELLINGS))}])")
_SOFT_LINE_BREAK = re.compile(r"\u00ad\r?\n[ \t]*")
_JOINER_OUTSIDE_EMOJI = re.compile("\u200d(?![\u2190-\u2bff\U0001f000-\U0001faff])")
# Bounded, because normalising a run of accents takes quadratic time.
_COMBINING_SEQUENCE = re.compile(rf"\S[{COMBINING}]{{1,30}}")
_EMPHASIS = re.compile(r"[*_`][*_`]*")
_BREAK_AFTER_HYPHEN = re.compile(r"-(?<=\w-)[ \t]*\r?\n[ \t]*(?=[a-zß-ÿ])")
_LINE_MARKER = re.compile(
    r"^[ \t]*+(?:(?:[-–*·]|#{1,6})[ \t]+(?=\S)|[-=*_]{3,}+(?=[ \t\r]*$))", re.MULTILINE
)
# Table rules and bullets separate words, as spaces do. U+F0B7 is a word processor's bullet.
_OTHER_SEPARATOR = re.compile(
    "[\t-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f|•‣⁃◦▪▫■●○\uf0b7]"
)
_DASH = re.compile("[‒–—―−]")
_MINUS_SIGN = re.compile(rf"[-‒–−](?<!{WORD_CHARACTER}.)(?<![-%)].)(?={NUMBER_START})")
_SPACES = re.compile("  +")
_HYPHENS = re.compile("--+")
# Dashes with a space between them stay two: each may be a table's empty cell.
_OPTIONAL_SPACE = re.compile(
    rf" (?!(?<=- )-)(?:(?<=[-({UNSPACED}] )|(?=[-{UNSPACED}]|[,.;:!?)%](?!\d)|\Z)|(?<=\A ))"
)

# Plain words with one space between them, which none of the above would change.
# Atomic groups: before Python 3.11.5, a possessive group could end in the wrong place.
_PLAIN_WORD = r"""[("$]?[A-Za-z0-9]++(?>(?:[-'/.,:][A-Za-z0-9]++)*)[.,;:!?%)"']*+"""
_PLAIN_WORDS = re.compile(rf"{_PLAIN_WORD}(?>(?: {_PLAIN_WORD})*)")


class _Edits(NamedTuple):
    """The replacements of one pass: where each lies in the new text, and lay in the old."""

    starts: "array[int]"
    ends: "array[int]"
    old_starts: "array[int]"
    old_ends: "array[int]"

    def undo(self, offset: int, *, is_end: bool) -> int | None:
        # A range takes in nothing that was deleted just before or just after it.
        index = bisect_right(self.starts, offset - is_end) - 1
        if index < 0:
            return offset
        if offset >= self.ends[index]:
            return self.old_ends[index] + offset - self.ends[index]
        return self.old_starts[index] if offset == self.starts[index] else None


class Rewritten(NamedTuple):
    """A text and the edits that made it. Only edits that move offsets take up memory."""

    text: str
    passes: tuple[_Edits, ...] = ()

    def replace(
        self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
    ) -> "Rewritten":
        if not pattern.search(self.text):
            return self
        edits = _Edits(array("I"), array("I"), array("I"), array("I"))
        growth = 0

        def record(match: re.Match[str]) -> str:
            nonlocal growth
            new = replacement if isinstance(replacement, str) else replacement(match)
            start, end = match.span()
            if len(new) != end - start:
                edits.starts.append(start + growth)
                edits.ends.append(start + growth + len(new))
                edits.old_starts.append(start)
                edits.old_ends.append(end)
                growth += len(new) - (end - start)
            return new

        text = pattern.sub(record, self.text)
        return Rewritten(text, (*self.passes, edits) if edits.starts else self.passes)

    def origin(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a range came from; None if it holds part of one character, such as a ligature."""
        for edits in reversed(self.passes):
            old_start, old_end = edits.undo(start, is_end=False), edits.undo(end, is_end=True)
            if old_start is None or old_end is None:
                return None
            start, end = old_start, old_end
        return start, end


def fold(text: str) -> str:
    """The comparable form: two texts are the same words if their folds are equal."""
    return space_evenly(drop_line_markers(spell_plainly(text)).text).text


def is_surely_folded(text: str) -> bool:
    """A quick look, which spares most quotes every step below. False proves nothing."""
    return bool(_PLAIN_WORDS.fullmatch(text))


def spell_plainly(text: str) -> Rewritten:
    """Settle Unicode form, ligatures and quotation marks; drop emphasis and what is invisible."""
    plain = Rewritten(text)
    if not text.isascii():
        plain = plain.replace(_SOFT_LINE_BREAK, "").replace(_JOINER_OUTSIDE_EMOJI, "")
        plain = plain.replace(_VARIANT, lambda match: _SPELLINGS[match[0]])
        if not unicodedata.is_normalized("NFC", plain.text):
            plain = plain.replace(
                _COMBINING_SEQUENCE, lambda match: unicodedata.normalize("NFC", match[0])
            )
    return plain.replace(_EMPHASIS, _unless_emphasis).replace(_BREAK_AFTER_HYPHEN, "-")


def drop_line_markers(plain: Rewritten) -> Rewritten:
    """Drop typed bullets, heading marks and underlines."""
    return plain.replace(_LINE_MARKER, "")


def space_evenly(text: str) -> Rewritten:
    """Leave one kind of dash, and one space wherever a space could change the meaning."""
    # Dashes may lose the spaces around them, so a sign needs a character of its own.
    signs = {match.start() for match in _MINUS_SIGN.finditer(text)}
    text = _OTHER_SEPARATOR.sub(" ", text if text.isascii() else _DASH.sub("-", text))
    if signs:
        text = re.sub("-", lambda match: "−" if match.start() in signs else "-", text)
    return Rewritten(text).replace(_SPACES, " ").replace(_OPTIONAL_SPACE, "").replace(_HYPHENS, "-")


def _unless_emphasis(match: re.Match[str]) -> str:
    """Keep the marks in 5*3, 5 * 3, 2**8 and snake_case."""
    marks, (start, end) = match[0], match.span()
    before = match.string[start - 1 : start] or " "
    after = match.string[end : end + 1] or " "
    stands_alone = before.isspace() and after.isspace()
    joins = (before.isalnum() or before in ")%") and (after.isalnum() or after in "($")
    is_arithmetic = before.isdigit() and after.isdigit()
    return marks if stands_alone or is_arithmetic or (joins and len(marks) == 1) else ""
