"""Where the sentences of one block begin and end."""

import re
import unicodedata
from collections.abc import Iterator

import nupunkt

MAX_LENGTH = 2000

# nupunkt is quadratic on runs of punctuation, so it reads overlapping windows.
_WINDOW = 1500
_OVERLAP = 150

_NUMBER = r"(?:\d{1,3}|[a-z]|[ivx]{2,5})(?:\.\d{1,3}){0,8}"
_LABELS = re.compile(
    rf"(?:\s*(?:(?:section|article|clause|§)\s*)?(?:\({_NUMBER}\)\.?|{_NUMBER}[.)])){{1,4}}",
    re.IGNORECASE,
)
_ENDS_NUPUNKT_MISSES = re.compile(
    r"(?:[。！？｡؟۔।॥]|(?<=[\u3040-\u9fff])[!?])"  # CJK, Arabic and Hindi,
    r"[。！？｡؟۔।॥!?」』）】》”’»)]*(?:\[\w{1,20}\])*"  # with closing marks and footnote marks
    r"|(?<=[\u0621-\u065f]{2})\.(?=\s)"  # A full stop after an Arabic word
    # A plain word or an amount: it takes some, such as "month" and "free", for abbreviations
    r"|(?<=\s)(?!(?:approx|incl|excl|esp|dept|para|sec|art|fig|ref|viz|resp|bzw|vgl|ggf|inkl)\.)"
    r"(?:[a-zà-ÿ-]{3,40}|it|is|be|do|so|up|[$€£][\d,.]{1,20})\.(?=\s+[A-ZÀ-Þ])"
    # Footnote marks after the full stop
    r"|(?:(?<=[.!?])|(?<=[.!?][\"”’)]))(?:\[\w{1,20}\]|\^\d{1,3}){1,9}(?=\s+[\"“]?[A-ZÀ-Þ])"
)
_GOES_ON = re.compile(
    r"(?=[，、；：،؛])|(?<=[！？!?]》)"  # After a quoted exclamation, or a book's title
    r"|(?<=[\u0621-\u064a]\.)(?<!\w\w\.)(?<!\d \w\.)"  # One Arabic letter: a label or "Dr."
)
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_NON_SPACE = re.compile(r"\S")
_JOINER = "\N{ZERO WIDTH JOINER}"


def sentence_ranges(text: str) -> list[tuple[int, int]]:
    """Trimmed ranges, in order, that together cover everything but whitespace."""
    ends = {*_nupunkt_ends(text), *(end.end() for end in _ENDS_NUPUNKT_MISSES.finditer(text))}
    ranges: list[tuple[int, int]] = []
    start = previous_end = 0
    for end in sorted(ends - {len(text)}):
        goes_on = _LABELS.fullmatch(text, previous_end, end) or _GOES_ON.match(text, end)
        if not goes_on and not _inside_character(text, end):
            ranges += bounded_ranges(text, start, end)
            start = end
        previous_end = end
    return [*ranges, *bounded_ranges(text, start, len(text))]


def bounded_ranges(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The range without its outer whitespace, in as many parts as MAX_LENGTH requires."""
    while first := _NON_SPACE.search(text, start, end):
        start = first.start()
        cut = end if end - start <= MAX_LENGTH else _last_cut(text, start)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _nupunkt_ends(text: str) -> Iterator[int]:
    for start in range(0, len(text), _WINDOW):
        offset = max(0, start - _OVERLAP)
        for _, length in nupunkt.sentence_spans(text[offset : start + _WINDOW + _OVERLAP]):
            end = offset + length
            if start < end <= start + _WINDOW and text[end : end + 1].isspace():
                yield end


def _last_cut(text: str, start: int) -> int:
    limit = start + MAX_LENGTH
    if words := _UP_TO_LAST_SPACE.match(text, start, limit + 1):
        return words.end() - 1
    return next((at for at in range(limit, start, -1) if not _inside_character(text, at)), limit)


def _inside_character(text: str, at: int) -> bool:
    """Whether a cut here would part an accent, vowel sign or skin tone from its base."""
    return (
        unicodedata.category(text[at]).startswith("M")
        or _JOINER in text[at - 1 : at + 1]
        or "\U0001f3fb" <= text[at] <= "\U0001f3ff"
    )
