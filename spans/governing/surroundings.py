"""What the layout puts around a piece: its paragraph, lead-ins, header row and headings."""

from collections.abc import Iterator

from spans.governing.document import Document
from spans.governing.links import Link, Role
from spans.governing.outline import Node
from spans.sentences import MAX_LENGTH

MAX_HEADER_ROWS = 3
_MAX_SENTENCES_EACH_WAY = 12


class Surroundings:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._headers = dict(_header_rows(document.nodes))

    def paragraph(self, index: int) -> range:
        """The pieces of its block, or of a very long block the nearest."""
        document, node = self._document, self._document.node_of[index]
        first = max(node.first, index - _MAX_SENTENCES_EACH_WAY)
        stop = min(node.stop, index + 1 + _MAX_SENTENCES_EACH_WAY)
        if first < index:
            first = document.first_within(MAX_LENGTH, first, index)
        if index + 1 < stop:
            stop = document.stop_within(MAX_LENGTH, index + 1, stop)
        return range(first, stop)

    def rest_of(self, paragraph: range, index: int) -> list[Link]:
        sides = ((index + 1, paragraph.stop), (paragraph.start, index))
        return [self._document.link(Role.paragraph, *side) for side in sides if side[0] < side[1]]

    def introductions(self, node: Node) -> list[tuple[Role, int]]:
        """The pieces that the block completes, innermost first."""
        return [(Role.header_row, header.first) for header in self._headers.get(node, ())] + [
            (Role.lead_in, _leading_sentence(above))
            for above in node.ancestors
            if above.kind != "heading"
        ]

    def headings(self, node: Node) -> list[Link]:
        return [
            self._document.link(Role.heading, above.first, above.first + 1)
            for above in node.ancestors
            if above.kind == "heading"
        ]


def _leading_sentence(node: Node) -> int:
    """A clause that announces nothing is known by its start, which is often its title."""
    return node.first if node.is_listed and not node.introduces else node.stop - 1


def _header_rows(nodes: list[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """A header may have tiers, such as "Nightly limit" over "London | Elsewhere"."""
    headers: list[Node] = []
    for node in nodes:
        if node.kind == "header_row":
            is_next_tier = headers and headers[0].stop == node.first
            headers = [node, *headers][:MAX_HEADER_ROWS] if is_next_tier else [node]
        elif node.kind == "row":
            yield node, headers
        elif node.kind != "footnote":
            headers = []
