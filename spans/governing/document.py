"""A text with its pieces and outline, as every kind of link reads it."""

from bisect import bisect_left, bisect_right

from spans.extraction.split import Piece
from spans.governing.links import Link, Role
from spans.governing.outline import Node, outline

READABLE_LENGTH = 700


class Document:
    def __init__(self, text: str, pieces: list[Piece]) -> None:
        self.text = text
        self.pieces = pieces
        self.words = [text[piece.start : piece.end] for piece in pieces]
        self.nodes = outline(pieces, self.words)
        self.node_of = [node for node in self.nodes for _ in range(node.first, node.stop)]
        self._starts = [piece.start for piece in pieces]
        self._ends = [piece.end for piece in pieces]

    def link(self, role: Role, first: int, stop: int) -> Link:
        return Link(role, self._starts[first], self._ends[stop - 1])

    def opening(self, role: Role, first: int, stop: int) -> Link:
        """As many of these pieces as are quick to read, and never a mere title if more follows."""
        fitting = self.stop_within(READABLE_LENGTH, first, stop)
        if fitting == first or (fitting < stop and self.length(first, fitting) < 100):
            fitting += 1
        return self.link(role, first, fitting)

    def stop_within(self, length: int, first: int, stop: int) -> int:
        return bisect_right(self._ends, self._starts[first] + length, first, stop)

    def first_within(self, length: int, first: int, stop: int) -> int:
        return bisect_left(self._starts, self._ends[stop - 1] - length, first, stop)

    def length(self, first: int, stop: int) -> int:
        return self._ends[stop - 1] - self._starts[first]

    def unlabelled(self, node: Node) -> str:
        """A block's first piece, without its clause number."""
        return self.words[node.first][node.label.length if node.label else 0 :]
