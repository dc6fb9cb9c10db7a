"""Words, lines and pages. Lengths are points from the top left, with the text turned upright."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from spans.extraction.labels import SECTION_NUMBER, opens_item
from spans.extraction.pdf.boxes import SCALE, pack_words

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")

Edges = tuple[float, float, float, float]  # Left, top, right, bottom.


class Word(NamedTuple):
    """A word, or a part of one that needs a box of its own."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    spaced: bool = True  # A space parts it from the word before.
    raised: bool = False


class Draft:
    """A line that still has its words. They take too much memory to keep for every page."""

    def __init__(self, words: list[Word], size: float, bold: bool, italic: bool) -> None:
        self.words = words
        self.size = size
        self.bold = bold
        self.italic = italic
        self.opens_footnote = False
        _, lefts, tops, rights, bottoms, _, _ = zip(*words, strict=True)
        self.left: float = min(lefts)
        self.top: float = min(tops)
        self.right: float = max(rights)
        self.bottom: float = max(bottoms)

    @property
    def text(self) -> str:
        return "".join([" " + w.text if w.spaced else w.text for w in self.words]).lstrip(" ")

    @property
    def gaps(self) -> list[float]:
        """Between each word and the next one to its right."""
        spans = sorted([(word.left, word.right) for word in self.words])
        return [left - right for (_, right), (left, _) in pairwise(spans)]


@dataclass(eq=False, slots=True)
class Line:
    page: int
    text: str
    left: float
    top: float
    right: float
    bottom: float
    page_height: float
    size: float
    bold: bool
    italic: bool
    opens_footnote: bool
    has_cells: bool
    outer_gaps: tuple[float, float] | None  # After the first word, and before the last.
    sideways: bool
    box: Edges  # This and the rest are as in a `PageRun`.
    vertical: bool
    words: str


class Page(NamedTuple):
    number: int
    lines: list[Line]
    scanned: bool  # It is mainly a picture, and whatever that says is not among the lines.
    illustrated: bool  # It has a large picture beside its text.
    illegible: tuple[Line, ...] = ()
    left_out: tuple[tuple[str, str], ...] = ()  # The kind and text of what is not among the lines.


class Frame(NamedTuple):
    """A page with its text upright, and the clockwise quarter turns that display it."""

    page: int
    width: float
    height: float
    turns: int

    def line(self, draft: Draft) -> Line:
        text, gaps = draft.text, draft.gaps
        sideways = draft.bottom - draft.top > max(draft.right - draft.left, 3 * draft.size)
        return Line(
            page=self.page,
            text=text,
            left=draft.left,
            top=draft.top,
            right=draft.right,
            bottom=draft.bottom,
            page_height=self.height,
            size=draft.size,
            bold=draft.bold,
            italic=draft.italic,
            opens_footnote=draft.opens_footnote,
            has_cells=has_cells(text, gaps, draft.size),
            outer_gaps=(gaps[0], gaps[-1]) if gaps else None,
            sideways=sideways,
            box=self._displayed(draft),
            vertical=(self.turns + sideways) % 2 == 1,
            words=self._packed(draft.words, sideways),
        )

    def _displayed(self, draft: Draft) -> Edges:
        left, right = draft.left / self.width, draft.right / self.width
        top, bottom = draft.top / self.height, draft.bottom / self.height
        for _ in range(self.turns):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return _on_page(left), _on_page(top), _on_page(right), _on_page(bottom)

    def _packed(self, words: list[Word], sideways: bool) -> str:
        if sideways:
            scale, spans = SCALE / self.height, [(word.top, word.bottom) for word in words]
        else:
            scale, spans = SCALE / self.width, [(word.left, word.right) for word in words]
        edges = [_scaled(edge * scale) for span in spans for edge in span]
        lows, highs = edges[::2], edges[1::2]
        if (self.turns + sideways) % 4 >= 2:
            lows, highs = [SCALE - high for high in highs], [SCALE - low for low in lows]
        spaces = [False, *[word.spaced for word in words[1:]]]
        lengths = [len(word.text) for word in words]
        return pack_words(zip(spaces, lengths, lows, highs, strict=True))


def has_cells(text: str, gaps: list[float], size: float) -> bool:
    if max(gaps, default=0) < 1.8 * size:
        return False
    if opens_item(text) or SECTION_NUMBER.match(text):
        return max(gaps[1:], default=0) >= 1.8 * size
    # Justified text can be as loose as a table, but evenly so.
    return not (len(gaps) > 1 and text[0].islower() and max(gaps) < 1.3 * min(gaps))


def _on_page(fraction: float) -> float:
    return _scaled(fraction * SCALE) / SCALE


def _scaled(edge: float) -> int:
    return SCALE if edge > SCALE else int(edge) if edge > 0 else 0
