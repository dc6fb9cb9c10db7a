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
        yield Event(name, detail, first, last)


def _as_plain_target(link: re.Match[str]) -> str:
    """A site generator fills in {% link a.md %} first. Its spaces would spoil the link."""
    return link[0].replace(link[1], link[1].replace(" ", "_"))


def _unwrap(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def _offsets_by_byte(text: str, start: int) -> Sequence[int]:
    if text.isascii():
        return range(start, start + len(text) + 1)
    return array("L", (at for at, char in enumerate(text + " ", start) for _ in char.encode()))
