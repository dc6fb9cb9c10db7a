"""Which elements are open, given that HTML lets many end tags be left out.

A parsed tree would know, but its text has no positions, and Markdown brings its HTML in scraps.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = frozenset({"ol", "ul", "menu", "dl"})
CELLS = frozenset({"td", "th"})
ROW_GROUPS = frozenset({"thead", "tbody", "tfoot"})
TABLE_PARTS = CELLS | ROW_GROUPS | {"table", "caption", "tr"}
BLOCKS = frozenset(
    {*HEADINGS, *LISTS, *TABLE_PARTS, "li", "dt", "dd", "p", "div", "pre", "hr", "blockquote"}
    | {"details", "summary", "section", "article", "aside", "header", "footer", "main", "nav"}
    | {"address", "center", "figure", "figcaption", "form", "fieldset", "legend", "hgroup"}
)
VOID = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param"}
    | {"source", "track", "wbr"}
)
_FORMATTING = frozenset({"b", "big", "em", "font", "form", "i", "small", "strong", "u"})

# What a start tag ends.
_ENDS: dict[str, Iterable[str]] = {
    "a": ["a"],
    "li": ["li"],
    "tr": ["tr", "caption", *CELLS],
    **dict.fromkeys(["dt", "dd"], ("dt", "dd")),
    **dict.fromkeys(CELLS, CELLS),
    **dict.fromkeys(ROW_GROUPS, TABLE_PARTS - {"table"}),
}
# What keeps a tag from ending an element further out.
_BARRIERS: dict[str, Iterable[str]] = {
    "table": [],
    **dict.fromkeys(TABLE_PARTS - {"table"}, ("table",)),
    **dict.fromkeys(["li", "dt", "dd"], (*LISTS, "table")),
}


class OpenElements:
    """A stack of tags. No operation searches it, so depth costs nothing."""

    def __init__(self) -> None:
        self._tags: list[str] = []
        self._depths: defaultdict[str, list[int]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._tags)

    def __contains__(self, tag: str) -> bool:
        return bool(self._depths.get(tag))

    def push(self, tag: str) -> None:
        self._depths[tag].append(len(self._tags))
        self._tags.append(tag)

    def pop_to(self, depth: int) -> Iterator[str]:
        while len(self._tags) > depth:
            tag = self._tags.pop()
            self._depths[tag].pop()
            yield tag

    def depth_before(self, start_tag: str) -> int:
        """How many elements stay open when this one starts."""
        depth = self._depth_without(_ENDS.get(start_tag, ()), start_tag)
        return min(depth, self._depth_without(["p"], "p")) if start_tag in BLOCKS else depth

    def depth_after(self, end_tag: str) -> int:
        """How many elements stay open after this end tag."""
        depth = self._depth_without(HEADINGS if end_tag in HEADINGS else [end_tag], end_tag)
        # In <b><ol></b>, the list goes on.
        misnested = end_tag in _FORMATTING and self._holds_block(depth)
        return len(self) if misnested else depth

    def _depth_without(self, ended: Iterable[str], by: str) -> int:
        barrier = max(self._innermost(_BARRIERS.get(by, ["table"])), default=-1)
        return min((at for at in self._innermost(ended) if at > barrier), default=len(self))

    def _holds_block(self, depth: int) -> bool:
        return depth < len(self) - 1 and any(at > depth for at in self._innermost(BLOCKS))

    def _innermost(self, tags: Iterable[str]) -> Iterator[int]:
        return (depths[-1] for tag in tags if (depths := self._depths.get(tag)))
