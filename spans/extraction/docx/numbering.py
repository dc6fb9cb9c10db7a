"""The numbers that Word displays before clauses. The file holds only the rules for counting."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element

from spans.extraction import numerals
from spans.extraction.docx.nodes import integer, is_on, value
from spans.extraction.docx.styles import Styles, style_of

_PLACEHOLDER = re.compile(r"%([1-9])")
_NUMERALS: dict[str | None, numerals.Numerals] = {
    "none": lambda number: "",
    "decimalZero": "{:02}".format,
    "ordinal": numerals.ordinal,
    "lowerLetter": numerals.repeated_letters,
    "upperLetter": numerals.upper(numerals.repeated_letters),
    "lowerRoman": numerals.roman,
    "upperRoman": numerals.upper(numerals.roman),
    **dict.fromkeys(
        ["chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCounting"],
        numerals.chinese,
    ),
}


class Label(NamedTuple):
    text: str  # Empty for a bullet.
    depth: int
    indent: int
    is_blank: bool  # Converters keep an item's further paragraphs in the list, with no marker.


class _List(NamedTuple):
    levels: dict[int, Element]
    counts: dict[int, int]  # Shared by the lists of one definition, which continue each other.
    starts: dict[int, int]
    due_to_restart: set[int]


class Numbering:
    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {d.get("abstractNumId"): d for d in part.findall("abstractNum")}
        self._linked = {value(d, "styleLink"): d for d in self._definitions.values()}
        self._counts: dict[Element, dict[int, int]] = {}
        self._lists = {num.get("numId"): self._list(num) for num in part.findall("num")}

    def count(self, paragraph: Element) -> Label | None:
        """The paragraph's label. Call it once for each paragraph, in order."""
        numbered = self._lists.get(self._styles.of_paragraph(paragraph, "pPr/numPr/numId"))
        if numbered is None:
            return None
        index = self._level_index(paragraph, numbered)
        if index not in numbered.levels:
            return None
        _advance(numbered, index)
        level = numbered.levels[index]
        is_blank = (value(level, "lvlText") or "").isspace()
        indent = self._styles.indent(paragraph, level)
        return Label(_label(numbered, index), index + 1, indent, is_blank)

    def _level_index(self, paragraph: Element, numbered: _List) -> int:
        if (style := style_of(paragraph)) and value(paragraph, "pPr/numPr/ilvl") is None:
            for index, level in numbered.levels.items():
                if value(level, "pStyle") == style:
                    return index
        return integer(self._styles.of_paragraph(paragraph, "pPr/numPr/ilvl"), 0)

    def _list(self, num: Element) -> _List | None:
        definition = self._definitions.get(value(num, "abstractNumId"))
        if link := value(definition, "numStyleLink"):
            definition = self._linked.get(link)
        if definition is None:
            return None
        levels = {
            integer(level.get("ilvl"), 0): level
            for level in (*definition.findall("lvl"), *num.findall("lvlOverride/lvl"))
        }
        starts = {index: integer(value(level, "start"), 0) for index, level in levels.items()}
        restarts = {
            integer(override.get("ilvl"), 0): integer(value(override, "startOverride"), 0)
            for override in num.findall("lvlOverride[startOverride]")
        }
        counts = self._counts.setdefault(definition, {})
        return _List(levels, counts, starts | restarts, set(restarts))


def _advance(numbered: _List, index: int) -> None:
    levels, counts, starts, due_to_restart = numbered
    for other, level in levels.items():
        if other <= index and other in due_to_restart:
            due_to_restart.remove(other)
            counts.pop(other, None)
        if other < index:
            counts.setdefault(other, starts[other])  # After a first clause 1.1, the next is 2.
        elif other > index and index < integer(value(level, "lvlRestart"), other):
            counts.pop(other, None)
    counts[index] = counts[index] + 1 if index in counts else starts[index]


def _label(numbered: _List, index: int) -> str:
    level = numbered.levels[index]
    if _format(level) == "bullet":
        return ""
    only_digits = is_on(value(level, "isLgl"))  # Section 2.01, under Article II.

    def numeral(placeholder: re.Match[str]) -> str:
        shown = int(placeholder[1]) - 1
        name = _format(numbered.levels.get(shown))
        convert = str if only_digits and name != "decimalZero" else _NUMERALS.get(name, str)
        return convert(numbered.counts.get(shown, 0))

    return _PLACEHOLDER.sub(numeral, value(level, "lvlText") or "").strip()


def _format(level: Element | None) -> str | None:
    return value(level, "numFmt") or value(level, ".//Fallback/numFmt")
