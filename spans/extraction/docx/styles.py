"""The settings of a paragraph or run, whether given directly or inherited from its style."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from spans.extraction.docx.nodes import integer, value

_HEADING = re.compile(r"heading ([1-9])")
_BODY_TEXT = 9


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get("styleId"): style for style in part.iter("style")}
        self._inherited: dict[tuple[str, str], str | None] = {}

    def inherited(self, style: str | None, path: str) -> str | None:
        if style is None:
            return None
        if (style, path) not in self._inherited:
            settings = (value(ancestor, path) for ancestor in self._lineage(style))
            self._inherited[style, path] = next((s for s in settings if s is not None), None)
        return self._inherited[style, path]

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        own = value(paragraph, path)
        return self.inherited(style_of(paragraph), path) if own is None else own

    def of_run(self, run: Element, paragraph_style: str | None, name: str) -> str | None:
        properties = run.find("rPr")
        setting = value(properties, name)
        if setting is None:
            setting = self.inherited(value(properties, "rStyle"), f"rPr/{name}")
        return self.inherited(paragraph_style, f"rPr/{name}") if setting is None else setting

    def name(self, paragraph: Element) -> str:
        """Built-in styles have English names in every language of Word; their ids do not."""
        style = style_of(paragraph)
        return (value(self._styles.get(style), "name") or style or "").lower()

    def indent(self, paragraph: Element, list_level: Element | None = None) -> int:
        """Where its wrapped lines start, in twentieths of a point."""
        holders = (paragraph, list_level, *self._lineage(style_of(paragraph)))
        indents = (i for holder in holders if holder is not None for i in holder.findall("pPr/ind"))
        lefts = (indent.get("left") or indent.get("start") for indent in indents)
        return integer(next(filter(None, lefts), None), 0)

    def heading_level(self, paragraph: Element) -> int:
        """0 for a paragraph that is no heading."""
        name = self.name(paragraph)
        if heading := _HEADING.fullmatch(name):
            return int(heading[1])
        if name == "title":
            return 1
        outline = integer(self.of_paragraph(paragraph, "pPr/outlineLvl"), _BODY_TEXT)
        return outline + 1 if 0 <= outline < _BODY_TEXT else 0

    def _lineage(self, name: str | None) -> Iterator[Element]:
        seen = set()
        while name and name not in seen and (style := self._styles.get(name)) is not None:
            seen.add(name)
            yield style
            name = value(style, "basedOn")


def style_of(paragraph: Element) -> str | None:
    return value(paragraph.find("pPr"), "pStyle")
