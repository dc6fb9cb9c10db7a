"""What is in a file but not in its text, in plain words."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import orjson

from reviewer.paging import PAGE_SIZE
from reviewer.schemas import Input, Name, Offset
from spans.extraction.result import SetAside
from spans.models import Content, Version


class Kind(NamedTuple):
    name: str
    label: str
    meaning: str


# What a reviewer could miss comes before what is only layout.
_KINDS = [
    Kind("page_without_text", "Pages without text", "Scans from which no text was read."),
    Kind("illegible", "Illegible text", "Lines that could not be read with confidence."),
    Kind("encoding", "Encoding", "The file is not Unicode, and was read in this encoding."),
    Kind("deleted", "Deleted text", "Tracked deletions, and words that are struck through."),
    Kind("hidden", "Hidden text", "Words that someone reading the file does not see."),
    Kind("comment", "Comments", "Remarks in the margin or in the file's source."),
    Kind("image", "Pictures", "Words inside a picture were not read."),
    Kind("formula", "Formulas", "Equations, whose meaning would be lost in a line of text."),
    Kind("embedded", "Embedded content", "Frames, sound and video. Nothing was fetched."),
    Kind("control", "Form controls", "Menus and boxes to fill in."),
    Kind("navigation", "Navigation", "Menus and tables of contents."),
    Kind("header", "Headers", "What stands above the document's own text."),
    Kind("footer", "Footers", "What stands below the document's own text."),
    Kind("running_header", "Running headers", "Lines repeated at the top of pages."),
    Kind("running_footer", "Running footers", "Lines repeated at the foot of pages."),
    Kind("page_number", "Page numbers", "The numbers printed on the pages."),
    Kind("hyphen", "Line-end hyphens", "Removed to join a word that was broken across lines."),
    Kind("pronunciation", "Pronunciation guides", "Small readings printed above characters."),
    Kind("front_matter", "Front matter", "Settings at the top of a Markdown file."),
    Kind("metadata", "Metadata", "What the file says about itself, such as its window title."),
    Kind("link_target", "Link addresses", "The words of each link were kept, but not its address."),
    Kind("script", "Scripts", "Program code. None of it was run."),
    Kind("style", "Style sheets", "Rules for the page's appearance."),
    Kind("markup", "Markup", "Tags and marks that give the text its form."),
]
KINDS = {kind.name: kind for kind in _KINDS}


class SetAsideFilter(Input):
    kind: Name | None = None
    cursor: Offset = 0


@dataclass(frozen=True)
class LeftOut:
    counts: list[tuple[Kind, int]]
    kind: Kind | None
    parts: list[SetAside]
    next_cursor: str | None


def list_set_aside(version: Version, wanted: SetAsideFilter, *, one_kind: bool = False) -> LeftOut:
    """With `one_kind` and none chosen, the parts are of the kind that matters most."""
    stored = Content.objects.filter(version=version).values_list("set_aside", flat=True).first()
    rows = orjson.loads(stored or "[]")
    counted = Counter(row[0] for row in rows)
    names = [name for name in dict.fromkeys([*KINDS, *counted]) if name in counted]
    name = wanted.kind or (names[0] if one_kind and names else None)
    chosen, end = [row for row in rows if name in (None, row[0])], wanted.cursor + PAGE_SIZE
    return LeftOut(
        counts=[(_kind(each), counted[each]) for each in names],
        kind=_kind(name) if name in counted and name else None,
        parts=[SetAside(*row) for row in chosen[wanted.cursor : end]],
        next_cursor=str(end) if end < len(chosen) else None,
    )


def _kind(name: str) -> Kind:
    return KINDS.get(name) or Kind(name, name.replace("_", " ").capitalize(), "")
