"""The lines of an answer in Markdown or HTML, with markers lifted out and their places kept."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from reviewer.intake.prose.html import BLANK, as_markdown
from reviewer.intake.prose.markers import Mark

_LINE = re.compile(r"^ {0,8}```[\s\S]*?(?:```.*|\Z)|[^\r\n]+", re.MULTILINE)
_LABEL = re.compile(r"(?P<indent>\s*)(?:(?P<heading>#{1,6})\s+|(?P<item>[-*+•>]|\d{1,2}[.)])\s+)?")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+(?<![.!])\1:?")
_BEFORE_PUNCTUATION = re.compile(r" {0,4}(?=[.,;](?!\w))")
_RULED = re.compile(r"[-=*_|:\s]+")


class Shape(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    RULE = auto()  # Also the line under a table's header.
    CODE = auto()


@dataclass
class Block:
    shape: Shape
    start: int  # Of its line, so before any bullet or marker.
    words: str
    places: list[int]  # Where each character of the words stands in the prose.
    indent: int = 0


def read_blocks(text: str, marks: Sequence[Mark]) -> list[Block]:
    blocks: list[Block] = []
    for block in _lines(text, marks):
        if blocks and _runs_on(blocks[-1], block, text):
            blocks[-1].words += f" {block.words}"
            blocks[-1].places += [block.start - 1, *block.places]
            continue
        if blocks and "|" in block.words and "|" in blocks[-1].words:
            if block.shape == Shape.RULE:
                blocks[-1].shape = Shape.ROW
            elif blocks[-1].shape in (Shape.RULE, Shape.ROW):
                block.shape = Shape.ROW
        blocks.append(block)
    return blocks


def cells_of(row: str) -> list[str]:
    return [
        cell.strip() for cell in re.split(r"(?<!\\)\|", row.removeprefix("|").removesuffix("|"))
    ]


def _lines(text: str, marks: Sequence[Mark]) -> Iterator[Block]:
    lifted = {at for mark in marks if mark.is_marker for at in _with_spaces(text, mark)}
    shown, labels, rules, skips = as_markdown(text)
    given = ""
    for line in _LINE.finditer(shown):
        given = labels.get(line.start(), given)
        if line.start() in rules:
            yield Block(Shape.RULE, line.start(), "|-|", [line.start()])
        start = line.end() - len(line[0].lstrip(BLANK))
        places = [at for at in range(start, line.end()) if at not in lifted and shown[at] != BLANK]
        if skips:  # The bar that opens a cell counts once more for each empty one before it.
            places = [at for at in places for _ in range(1 + skips.get(at, 0))]
        words = "".join([shown[at] for at in places]).rstrip()
        own = _LABEL.match(words)
        label = _LABEL.match(given) if given else own
        assert own and label
        if rest := words[own.end() :]:
            places = places[own.end() : len(words)]
            yield Block(_shape(label, rest), start, rest, places, len(label["indent"]))
            given = ""


def _with_spaces(text: str, marker: Mark) -> range:
    """The marker, and the spaces that would be left doubled or before punctuation without it."""
    start, end = marker.start, marker.end
    before = text[max(0, start - 4) : start]
    if gap := _BEFORE_PUNCTUATION.match(text, end):
        end = gap.end()
    elif start == end or text[end : end + 1].isalnum():
        return range(start, end)
    return range(start - len(before) + len(before.rstrip(" ")), end)


def _shape(label: re.Match[str], words: str) -> Shape:
    if words.startswith("```"):
        return Shape.CODE
    if _RULED.fullmatch(words):
        return Shape.RULE
    if label["item"]:
        return Shape.ITEM
    return Shape.HEADING if label["heading"] or _BOLD_LINE.fullmatch(words) else Shape.PARAGRAPH


def _runs_on(before: Block, line: Block, text: str) -> bool:
    """Whether a line break fell inside a sentence."""
    return (
        before.shape in (Shape.PARAGRAPH, Shape.ITEM)
        and line.shape == Shape.PARAGRAPH
        and line.words[0].islower()
        and (before.words[-1].isalnum() or before.words[-1] == ",")
        and "|" not in line.words
        and text[before.places[-1] + 1 : line.places[0]].replace(" ", "") in ("\n", "\r\n")
    )
