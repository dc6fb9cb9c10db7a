"""Blocks as a tree: what stands under which heading, clause, item or lead-in."""

from dataclasses import dataclass
from itertools import groupby

from spans.extraction.result import BlockKind
from spans.extraction.split import Piece
from spans.governing.numbering import Label, read_label

_MAX_DEPTH = 20


@dataclass(eq=False, slots=True)
class Node:
    """One block. Its numbers are indices of pieces."""

    kind: BlockKind
    level: int
    label: Label | None
    first: int
    stop: int
    reach: int  # Where everything under it stops.
    introduces: bool  # It ends in a colon or a dash.
    ancestors: tuple["Node", ...] = ()  # Innermost first.

    @property
    def heading(self) -> "Node | None":
        return next((node for node in self.ancestors if node.kind == "heading"), None)

    @property
    def is_row(self) -> bool:
        return self.kind in ("row", "header_row")

    @property
    def is_listed(self) -> bool:
        return self.kind == "item" or (self.kind == "paragraph" and self.label is not None)


def outline(pieces: list[Piece], words: list[str]) -> list[Node]:
    nodes = [
        _node(list(indices), pieces, words)
        for _, indices in groupby(range(len(pieces)), key=lambda index: pieces[index].block)
    ]
    path: tuple[Node, ...] = ()
    for node, next_label in zip(nodes, _next_labels(nodes), strict=True):
        if node.kind == "footnote":
            continue  # It stands where the page ends, even in the middle of a list.
        node.ancestors = _ancestors(node, path, next_label)[-_MAX_DEPTH:]
        for ancestor in node.ancestors:
            ancestor.reach = node.stop
        path = node.ancestors if node.is_row or node.kind == "code" else (node, *node.ancestors)
    return nodes


def _node(indices: list[int], pieces: list[Piece], words: list[str]) -> Node:
    first, stop = indices[0], indices[-1] + 1
    kind, level = pieces[first].kind, pieces[first].level
    may_be_numbered = kind in ("heading", "paragraph", "item")
    label = read_label(words[first], is_heading=kind == "heading") if may_be_numbered else None
    introduces = words[stop - 1].endswith((":", "：", "-", "–", "—"))
    return Node(kind, level, label, first, stop, stop, introduces)


def _next_labels(nodes: list[Node]) -> list[Label | None]:
    """For each block, the next number under the same heading."""
    labels: list[Label | None] = []
    upcoming = None
    for node in reversed(nodes):
        labels.append(upcoming)
        upcoming = None if node.kind == "heading" else node.label or upcoming
    return labels[::-1]


def _ancestors(node: Node, path: tuple[Node, ...], next_label: Label | None) -> tuple[Node, ...]:
    """What is left of the path to the previous block once this block has closed what it ends."""
    if node.kind == "heading":
        return tuple(above for above in path if _outranks(above, node))
    if node.label and not node.label.is_relative:
        return tuple(above for above in path if _holds_clause(above, node.label))
    if node.is_listed:
        return _above_item(node, path, next_label)
    if node.kind != "paragraph" and path and path[0].introduces:
        return path
    while path and not _holds_prose(path[0], node, next_label):
        path = path[1:]
    return path


def _outranks(above: Node, heading: Node) -> bool:
    return above.kind == "heading" and above.level < heading.level


def _holds_clause(above: Node, label: Label) -> bool:
    if above.kind == "heading":
        return True
    if above.label is None or label.style == "annex":
        return False
    number = above.label.address
    return above.label.style == "annex" or number == label.address[:-1][: len(number)]


def _holds_prose(above: Node, prose: Node, next_label: Label | None) -> bool:
    if above.kind == "heading" or (above.kind == "item" and above.level <= prose.level):
        return True
    if above.label is None:
        return False
    return not above.label.is_relative or bool(next_label and next_label.follows(above.label))


def _above_item(item: Node, path: tuple[Node, ...], next_label: Label | None) -> tuple[Node, ...]:
    """Plain text and PDFs may show nesting by numbering alone, so numbers count before levels."""
    if item.label and not (next_label and item.label.opens_list and _is_roman_two(next_label)):
        for depth, above in enumerate(path):
            if above.kind != "heading" and above.label and item.label.follows(above.label):
                return path[depth + 1 :]
    for depth, above in enumerate(path):
        if above.kind != "heading" and _is_sibling(above, item):
            return path[depth + 1 :]
        if _holds_item(above, item):
            return path[depth:]
    return ()


def _is_roman_two(label: Label) -> bool:
    return label.address in (("ii",), ("II",))


def _is_sibling(above: Node, item: Node) -> bool:
    if (above.kind, above.level) != (item.kind, item.level):
        return False
    if above.label is None or item.label is None:
        return above.label is item.label
    opens_roman_list = item.label.address in (("i",), ("I",))
    return above.label.style == item.label.style and not opens_roman_list


def _holds_item(above: Node, item: Node) -> bool:
    if not above.is_listed:  # An item's further paragraph leads only into a deeper list.
        return above.kind == "heading" or not 0 < item.level <= above.level
    if above.label and not above.label.is_relative:
        return True
    if item.kind == "item" and above.level != item.level:
        return above.level < item.level
    return above.introduces or bool(above.label and item.label and item.label.opens_list)
