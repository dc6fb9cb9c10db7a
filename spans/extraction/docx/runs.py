"""The contents of a paragraph as a flat sequence, with tracked changes accepted."""

from collections.abc import Iterator
from typing import NamedTuple

from spans.extraction.docx.nodes import Node, children, integer, is_on, value, words
from spans.extraction.docx.styles import Styles, style_of

_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "\u2011"}
_LEFT_OUT = {"del": "deleted", "moveFrom": "deleted", "rt": "pronunciation"}
_USUAL_SIZE = 24  # In half points, for a run that states none.
_GRAPHICS = ("drawing", "pict", "object")
_SETTINGS = ("pPr", "rPr", "sdtPr", "Fallback")  # A fallback repeats what precedes it.
# Symbol fonts put their glyphs at the codes of other characters.
_SYMBOLS = {
    "Symbol": dict(zip(b"\xa3\xb3\xb1\xb4\xb8\xb9\xbb\xb0\xb7\xaem", "≤≥±×÷≠≈°•→μ", strict=True)),
    "Wingdings": dict(zip(b"\x6f\xa8\x78\xfd\xfe\xfb\xfc\xe0", "☐☐☒☒☑✗✓→", strict=True)),
}


class Text(NamedTuple):
    text: str
    node: Node
    bold: bool = False
    superscript: bool = False
    size: int = _USUAL_SIZE


class LeftOut(NamedTuple):
    kind: str
    text: str


class NoteMark(NamedTuple):
    node: Node


class TextBox(NamedTuple):
    node: Node


Inline = Text | LeftOut | NoteMark | TextBox


def inlines(paragraph: Node, styles: Styles) -> list[Inline]:
    return list(_Paragraph(styles, style_of(paragraph)).read(paragraph))


def all_bold(texts: list[Text]) -> bool:
    return all(part.bold for part in texts if part.text.strip())


class _Paragraph:
    def __init__(self, styles: Styles, style: str | None) -> None:
        self._styles = styles
        self._style = style
        self._fields: list[bool] = []  # For each open field, whether its result has begun.

    def read(self, parent: Node) -> Iterator[Inline]:
        for node in children(parent):
            if node.tag in _LEFT_OUT:
                yield from _left_out(_LEFT_OUT[node.tag], node)
            elif node.tag == "r":
                yield from self._read_run(node)
            elif node.tag == "oMath" and any(part.tag != "r" and words(part) for part in node):
                # Written in a line, a half would read as twelve.
                yield Text("[formula]", node)
                yield from _left_out("formula", node)
            elif node.tag not in _SETTINGS:
                yield from self.read(node)

    def _read_run(self, run: Node) -> Iterator[Inline]:
        def setting(name: str) -> str | None:
            return self._styles.of_run(run, self._style, name)

        for field in run.findall("fldChar"):
            self._follow_field(field.get("fldCharType"))
        if is_on(setting("vanish")):
            yield from _left_out("hidden", run)
        elif is_on(setting("strike")) or is_on(setting("dstrike")):
            yield from _left_out("deleted", run)
        else:
            bold, superscript = is_on(setting("b")), setting("vertAlign") == "superscript"
            size = integer(setting("sz"), _USUAL_SIZE)
            for node in children(run):
                if text := self._text_of(node):
                    yield Text(text, node, bold, superscript, size)
                else:
                    yield from self._read_object(node)

    def _follow_field(self, step: str | None) -> None:
        if step == "begin":
            self._fields.append(False)
        else:
            self._fields[-1:] = [True] if step == "separate" else []

    def _text_of(self, node: Node) -> str | None:
        if (box := node.find("ffData/checkBox") if node.tag == "fldChar" else None) is not None:
            checked = value(box, "checked")
            return "☒" if is_on(value(box, "default") if checked is None else checked) else "☐"
        if node.tag == "sym":
            return _symbol(node)
        if node.tag == "t":
            return node.text if all(self._fields) else None
        return _CHARACTERS.get(node.tag)

    def _read_object(self, node: Node) -> Iterator[Inline]:
        if node.tag in ("footnoteReference", "endnoteReference"):
            yield NoteMark(node)
        elif node.tag in _GRAPHICS:
            labels = (part.get("descr") or part.get("name", "") for part in node.iter("docPr"))
            boxes: list[Inline] = list(_text_boxes(node))
            yield from boxes or [LeftOut("image", next(labels, ""))]
        elif node.tag == "ruby":
            yield from self.read(node)
        elif node.tag not in _SETTINGS:
            for child in children(node):
                yield from self._read_object(child)


def _left_out(kind: str, node: Node) -> Iterator[LeftOut]:
    if text := words(node):
        yield LeftOut(kind, text)


def _symbol(node: Node) -> str:
    try:
        code = int(node.get("char", ""), 16) & 0xFF
    except ValueError:
        return "\ufffd"
    return _SYMBOLS.get(node.get("font", ""), {}).get(code, "\ufffd")


def _text_boxes(parent: Node) -> Iterator[TextBox]:
    for node in children(parent):
        if node.tag == "txbxContent":
            yield TextBox(node)
        elif node.tag not in _SETTINGS:
            yield from _text_boxes(node)
