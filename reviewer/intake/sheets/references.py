"""The evidence in a row: passages, documents, quotes and links, however its cells list them."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import orjson

from reviewer.intake.sheets.cells import Linked
from reviewer.intake.sheets.columns import Holds
from reviewer.refusals import Invalid

MOST_IN_A_CELL = 500

_URL = re.compile(r"https?://\S+", re.IGNORECASE)
_FILE_NAME = re.compile(r".{1,190}\.(pdf|docx?|md|txt|html?)(,? \(?(p|pp|page)\b.{1,12})?", re.I)
_TITLE = re.compile(r"(?=.{1,80}$)(\S+ ){0,7}\S*[^\s.!?。\"”]")
_NUMBERED = re.compile(r"(?:^|(?<=\s))\[(\d{1,3})\]:?\s+")
_RULE = re.compile(r"\n *(?:-{3,}|={3,}) *\n|\|\|+")
_EMPTY_LINE = re.compile(r"\n\s*\n")
_BETWEEN_NAMES = re.compile(r"[\n|]|;(?=\s|https?:)|,(?= ?https?:)|(?<=\.pdf),")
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
    link: str = ""  # Its cell's, which serves if no column gives a url.

    @property
    def parts(self) -> dict[str, str]:
        return {name: value for name in _KEYS if (value := getattr(self, name))}


def references_in(cells: Sequence[tuple[Holds, str]]) -> list[Reference]:
    """Columns of one kind follow each other. The nth passage goes with the nth name and link.

    Where there are several, each cell is one place, empty or not, so that [3] is "Source 3".
    """
    kinds: dict[Holds, list[Reference]] = {}
    columns = Counter(holds for holds, _ in cells)
    for holds, cell in cells:
        is_one = columns[holds] > 1 and not (_LIST.match(cell) or _NUMBERED.match(cell))
        listed = [_one(holds, cell)] if is_one else _listed(holds, cell)
        if isinstance(cell, Linked) and len(listed) == 1 and not listed[0].url:
            (one,), is_url = listed, holds == Holds.URL  # Its text may only say "Open".
            listed = [Reference(url=cell.address) if is_url else replace(one, link=cell.address)]
        kinds.setdefault(holds, []).extend(listed)
    lists = [each for each in kinds.values() if any(reference.parts for reference in each)]
    lists.sort(key=lambda each: not any(reference.text for reference in each))
    merged = lists[0] if lists else []
    for others in lists[1:]:
        merged = _merge(merged, others)
    return [replace(x, url=x.url or x.link, link="") if x.link else x for x in merged]


def _merge(first: list[Reference], second: list[Reference]) -> list[Reference]:
    has, adds = ({name for each in side for name in each.parts} for side in (first, second))
    if len(first) == len(second) and not has & adds:
        pairs = zip(first, second, strict=True)
        return [
            replace(a, label=a.label or b.label, link=a.link or b.link, **b.parts) for a, b in pairs
        ]
    if "text" in has and adds <= {"document", "url"}:
        return first  # Which passage is whose is unknown. The gate finds each by its words.
    if len(first) == 1 and adds == {"quote"}:
        return [replace(first[0], **each.parts) for each in second]
    if len(second) == 1 and has == {"quote"}:
        return _merge(second, first)
    return first + second


def _listed(holds: Holds, cell: str) -> list[Reference]:
    if _LIST.match(cell):
        return [_from_data(holds, item) for item in _few(_data(cell))]
    _, *numbered = parts = _NUMBERED.split(cell)
    if numbered and not parts[0]:
        pairs = zip(_few(numbered[::2]), numbered[1::2], strict=True)
        return [replace(_one(holds, text.strip()), label=label) for label, text in pairs]
    texts = [text for text in map(str.strip, _split(holds, cell)) if text]
    return [_one(holds, text) for text in _few(texts)]


def _few(items: list[Any]) -> list[Any]:
    if len(items) > MOST_IN_A_CELL:
        raise Invalid(f"A cell lists more than the limit of {MOST_IN_A_CELL} sources.")
    return items


def _split(holds: Holds, cell: str) -> list[str]:
    names = _BETWEEN_NAMES.split(cell)
    if holds in (Holds.DOCUMENT, Holds.URL):
        return names
    if holds != Holds.QUOTE and not any(_one(holds, name.strip()).text for name in names):
        return names
    return (_RULE if _RULE.search(cell) else _EMPTY_LINE).split(cell)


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
            repr(data)  # Refuses a number that is too long to be written out.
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
