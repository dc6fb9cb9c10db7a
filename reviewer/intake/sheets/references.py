"""The evidence in a row: passages, documents, quotes and links, however its cells list them."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import orjson

from reviewer.intake.sheets.columns import Holds
from reviewer.refusals import Invalid

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_FILE_NAME = re.compile(r".{1,190}\.(pdf|docx?|md|txt|html?)(,? \(?(p|pp|page)\b.{1,12})?", re.I)
_TITLE = re.compile(r"(?=.{1,80}$)(\S+ ){0,7}\S*[^\s.!?。\"”]")
_NUMBERED = re.compile(r"(?:^|(?<=\s))\[(\d{1,3})\]:?\s+")
_BETWEEN_PASSAGES = re.compile(r"\n\s*(?:-{3,}|={3,})\s*\n|\n\s*\n|\s*\|\|+\s*")
_BETWEEN_NAMES = re.compile(r"\s*(?:[\n|]|;(?=\s|https?:))\s*|,\s*(?=https?:)|(?<=\.pdf),\s*")
_LIST = re.compile(r"\[\s*[\"'{\]]|\{\s*[\"']")
_KEYS = {
    "text": ("text", "page_content", "content", "passage", "snippet", "chunk", "excerpt"),
    "document": ("document", "title", "file_name", "filename", "name", "source"),
    "url": ("url", "link", "uri", "source"),
    "quote": ("quote",),
}
_FIELDS = {Holds.DOCUMENT: "document", Holds.QUOTE: "quote", Holds.URL: "url"}


@dataclass(frozen=True)
class Reference:
    label: str = ""  # What a marker in the answer calls it, if not its number in the row.
    text: str = ""
    document: str = ""
    url: str = ""
    quote: str = ""

    @property
    def parts(self) -> dict[str, str]:
        return {name: value for name in _KEYS if (value := getattr(self, name))}


def references_in(cells: Sequence[tuple[Holds, str]]) -> list[Reference]:
    """Columns of one kind follow each other. The nth passage goes with the nth name and link.

    An empty cell keeps its place, so that [3] is still the column "Source 3".
    """
    kinds: dict[Holds, list[Reference]] = {}
    for holds, cell in cells:
        kinds.setdefault(holds, []).extend(_listed(holds, cell) or [Reference()])
    lists = [each for each in kinds.values() if any(reference.parts for reference in each)]
    lists.sort(key=lambda each: not any(reference.text for reference in each))
    merged = lists[0] if lists else []
    for others in lists[1:]:
        merged = _merge(merged, others)
    return merged


def _merge(first: list[Reference], second: list[Reference]) -> list[Reference]:
    has, adds = ({name for each in side for name in each.parts} for side in (first, second))
    if len(first) == len(second) and not has & adds:
        pairs = zip(first, second, strict=True)
        return [replace(a, label=a.label or b.label, **b.parts) for a, b in pairs]
    if "text" in has and adds <= {"document", "url"}:
        return first  # Which passage is whose is unknown. The gate finds each by its words.
    if len(first) == 1 and adds == {"quote"}:
        return [replace(first[0], **each.parts) for each in second]
    if len(second) == 1 and has == {"quote"}:
        return _merge(second, first)
    return first + second


def _listed(holds: Holds, cell: str) -> list[Reference]:
    if _LIST.match(cell):
        return [_from_data(holds, item) for item in _data(cell)]
    _, *numbered = parts = _NUMBERED.split(cell)
    if numbered and not parts[0]:
        pairs = zip(numbered[::2], numbered[1::2], strict=True)
        return [replace(_one(holds, text.strip()), label=label) for label, text in pairs]
    return [_one(holds, text.strip()) for text in _split(holds, cell) if text.strip()]


def _split(holds: Holds, cell: str) -> list[str]:
    names = _BETWEEN_NAMES.split(cell)
    if holds in (Holds.DOCUMENT, Holds.URL):
        return names
    if holds != Holds.QUOTE and not any(_one(holds, name).text for name in names):
        return names
    return _BETWEEN_PASSAGES.split(cell)


def _one(holds: Holds, text: str) -> Reference:
    if _URL.fullmatch(text):
        return Reference(url=text)
    if holds == Holds.QUOTE:
        return Reference(quote=re.sub(r'(?s)^["“]([^"“”]*)["”]$', r"\1", text))
    is_name = _FILE_NAME.fullmatch(text) or (holds == Holds.SOURCE and _TITLE.fullmatch(text))
    return Reference(document=text) if is_name or holds in _FIELDS else Reference(text=text)


def _data(cell: str) -> list[Any]:
    """JSON, or a list as Python prints it, which is what pandas writes."""
    for read in (orjson.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            data = read(cell)
            return data if isinstance(data, list) else [data]
    raise Invalid("A cell begins like a JSON list of sources, but is cut short or malformed.")


def _from_data(holds: Holds, item: object) -> Reference:
    if item is None or isinstance(item, str):
        return _one(holds, (item or "").strip())
    if isinstance(item, dict):
        inner = item.get("metadata")
        fields = (inner if isinstance(inner, dict) else {}) | item
        if parts := dict(_parts_of(fields)):
            return Reference(label=str(item.get("id") or ""), **parts)
    raise Invalid("Each source in a list must be text, or have a text, title or url.")


def _parts_of(fields: dict[object, object]) -> Iterator[tuple[str, str]]:
    for part, keys in _KEYS.items():
        texts = (value.strip() for key in keys if isinstance(value := fields.get(key), str))
        if found := [x for x in texts if x and bool(_URL.fullmatch(x)) == (part == "url")]:
            yield part, found[0]
