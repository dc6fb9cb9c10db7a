"""The Markdown parser's events, in one shape and with offsets in code points."""

import re
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pyromark

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
)
_EMPHASIS_WIDTHS = {"Emphasis": 1, "Strong": 2}
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\*{1,2}\d")
_TEMPLATED_TARGET = re.compile(r"\](?:\(|:\s*)(\{[{%][^\n{}`]{0,300}\})")


class Event(NamedTuple):
    name: str  # "Text", "Start Heading", "End List" and so on
    detail: Any
    start: int
    end: int


def events(source: str, start: int) -> Iterator[Event]:
    body = _TEMPLATED_TARGET.sub(_as_plain_target, source[start:])
    offsets = _offsets_by_byte(body, start)
    for event, span in pyromark.events_with_range(body, options=_OPTIONS):
        first, last = offsets[span["start"]], offsets[span["end"]]
        name, detail = _unwrap(event)
        if name in ("Start", "End"):
            tag, detail = _unwrap(detail)
            name = f"{name} {tag}"
        elif name in ("Text", "Code"):
            found = body.find(detail, first - start, last - start)
            if found >= 0 and (name == "Code" or len(detail) == last - first):
                name, first, last = "Verbatim", start + found, start + found + len(detail)
        if width := _literal_marks(source, name, first, last):
            at = first if name.startswith("Start") else last - width
            name, first, last = "Verbatim", at, at + width
        yield Event(name, detail, first, last)


def _literal_marks(source: str, name: str, start: int, end: int) -> int:
    """How many marks at each end are text: as markup, they would spoil "(~$5)" and "5*3*2"."""
    tag = name.partition(" ")[2]
    if tag == "Strikethrough":
        return 0 if source.startswith("~~", start) else 1
    width = _EMPHASIS_WIDTHS.get(tag, 0)
    joins_digits = width and any(_BETWEEN_DIGITS.match(source, at) for at in (start, end - width))
    return width if joins_digits else 0


def _as_plain_target(link: re.Match[str]) -> str:
    """A site generator fills in {% link a.md %} first. Its spaces would spoil the link."""
    return link[0].replace(link[1], link[1].replace(" ", "_"))


def _unwrap(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _offsets_by_byte(text: str, start: int) -> Sequence[int]:
    if text.isascii():
        return range(start, start + len(text) + 1)
    return array("L", (at for at, char in enumerate(text + " ", start) for _ in char.encode()))
