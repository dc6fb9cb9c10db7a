"""What only the whole page can tell about an element: its place, and what style sheets say."""

from collections.abc import Iterable, Iterator

from turbohtml import Document, Element, parse
from turbohtml.cssom import ComputedStyle, computed_style

from spans.extraction.html.reader import Context
from spans.extraction.html.tokens import with_stable_offsets
from spans.extraction.html.unseen import unseen_by_style

_MAIN = ":is(main, [role=main])"
_NAVIGATION = (
    ":is(div, ul, ol, p, a, td, table)"
    ":is(#nav, #navbar, #navigation, #breadcrumbs, .nav, .navbar, .navigation, .breadcrumb,"
    " .breadcrumbs, .skip-link):not(:has(h1, main))"
)
# Unless the page marks its main content, a <header> or <footer> may well be the policy's own.
_OUTSIDE_MAIN = f":not({_MAIN} *, article *, section *, :has(h1, {_MAIN}))"
_NOTE_MARK = (
    "a[href^='#']:is(sup *, :has(sup), [role=doc-noteref], [href^='#_ftn'], [href^='#_edn'])"
)
_NOTE_TAGS = ("li", "p", "div", "aside")
# Word processors put the anchor in a note's first paragraph, and this around all of them.
_EXPORTED_NOTE = "div:is([id^=ftn], [id^=edn], [id^=sdfootnote], [id^=sdendnote])"
_FURNITURE = {
    "header": ("[role=banner]", "header"),
    "footer": ("[role=contentinfo]", "footer"),
}


class Page:
    def __init__(self, source: str) -> None:
        self._tree: Document = parse(with_stable_offsets(source), source_locations=True)
        for sheet in self._tree.select("style[media]:not([media*=screen], [media*=all])"):
            sheet.decompose()

    @property
    def title(self) -> str:
        title = self._tree.select_one("head > title")
        return title.text if title is not None else ""

    def context(self) -> Context:
        tables, reversed_lists = self._select("table"), self._select("ol[reversed]")
        styles = self._styles("body *")
        unseen = {start: kind for start, style in styles if (kind := unseen_by_style(style))}
        return Context(
            unseen=unseen | self._furniture(),
            list_styles=self._list_styles(),
            layout_tables={start for start, table in tables.items() if _is_layout(table)},
            notes=self._notes(),
            list_lengths={start: len(_children(ol, "li")) for start, ol in reversed_lists.items()},
        )

    def _notes(self) -> set[int]:
        """The blocks that raised marks link to. A link upwards only leads back from a note."""
        marks = self._select(_NOTE_MARK)
        cited_at = {mark.attr("href"): start for start, mark in reversed(marks.items())}
        notes = _by_start(
            target.closest(_EXPORTED_NOTE) or target.closest(", ".join(_NOTE_TAGS)) or target
            for start, target in self._select("[id], a[name]").items()
            if any(cited_at.get(f"#{target.attr(key)}", start) < start for key in ("id", "name"))
        )
        return {
            start
            for start, note in notes.items()
            if note.tag in _NOTE_TAGS and note.select_one("h1, h2, h3, h4, table") is None
        }

    def _list_styles(self) -> dict[int, str]:
        styles = {start: style.get("list-style-type") or "" for start, style in self._styles("ol")}
        # Sheets that turn the numbers off mostly draw their own, which beat having none.
        return {start: name for start, name in styles.items() if name not in ("disc", "none")}

    def _furniture(self) -> dict[int, str]:
        found = dict.fromkeys(self._select(_NAVIGATION), "navigation")
        has_main = self._tree.select_one(_MAIN) is not None
        for kind, (role, tag) in _FURNITURE.items():
            selector = f":is({role}, {tag})" if has_main else role
            found |= dict.fromkeys(self._select(selector + _OUTSIDE_MAIN), kind)
        return found

    def _styles(self, selector: str) -> Iterator[tuple[int, ComputedStyle]]:
        if self._tree.select_one("style") is not None:
            for start, element in self._select(selector).items():
                yield start, computed_style(element)

    def _select(self, selector: str) -> dict[int, Element]:
        return _by_start(self._tree.select(selector))


def _by_start(elements: Iterable[Element]) -> dict[int, Element]:
    """By the offset of their start tag."""
    return {
        location.start_tag.start_offset: element
        for element in elements
        if (location := element.source_location)
    }


def _is_layout(table: Element) -> bool:
    """Whether the table only arranges the page, so that its cells hold ordinary blocks."""
    if table.attr("role") in ("presentation", "none"):
        return True
    groups = _children(table, "thead", "tbody", "tfoot")
    rows = [_children(row, "td", "th") for group in groups for row in _children(group, "tr")]
    if any(cell.tag == "th" for row in rows for cell in row):
        return False
    holds_sections = table.select_one("table, h1, h2, h3") is not None
    return holds_sections or all(len(row) < 2 for row in rows)


def _children(parent: Element, *tags: str) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element) and child.tag in tags]
