"""Finding a clause by its number."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spans.governing.document import Document
from spans.governing.mentions import Mention
from spans.governing.numbering import Address, Label
from spans.governing.outline import Node

_ENDS_IN_PAGE_NUMBER = re.compile(r"(?:\.{3}|…|\t|\. \. )\s?\d{1,4}$")


class Clauses:
    def __init__(self, document: Document) -> None:
        self._address: dict[Node, Address] = {}
        bearers = defaultdict(list)
        for node in document.nodes:
            if node.label and not _ENDS_IN_PAGE_NUMBER.search(document.words[node.stop - 1][-12:]):
                address = self._address[node] = self._full_address(node, node.label)
                bearers[address].append((_doubt(node, node.label), node))
        self._bearer = {address: _clear_best(nodes) for address, nodes in bearers.items()}

    def find(self, mention: Mention, source: Node) -> Node | None:
        """The clause meant, or the one around it if "(b)" is only a part of its sentence."""
        for length in range(len(mention.address), max(mention.required, 1) - 1, -1):
            for scope in self._scopes(mention, source):
                if (address := scope + mention.address[:length]) in self._bearer:
                    clause = self._bearer[address]
                    return clause if mention.required or _is_bracketed(clause) else None
        return None

    def beyond(self, mention: Mention, clause: Node) -> Address:
        """The parts of a mention that are finer than the clause found for it."""
        address = self._address[clause]
        lengths = range(len(mention.address), 0, -1)
        found = next((n for n in lengths if address[-n:] == mention.address[:n]), 0)
        return mention.address[found:]

    def _scopes(self, mention: Mention, source: Node) -> Iterator[Address]:
        if not mention.required:
            path = (source, *source.ancestors)
            yield from (self._address[node] for node in path if node in self._address)
        yield self._annex(source)
        yield ()

    def _full_address(self, node: Node, label: Label) -> Address:
        if label.style == "annex":
            return label.address
        if not label.is_relative:
            # "A.2" in Appendix A names its annex already.
            return (self._annex(node) if label.address[0].isdigit() else ()) + label.address
        above = (self._address[above] for above in node.ancestors if above in self._address)
        return next(above, ()) + label.address

    def _annex(self, node: Node) -> Address:
        labels = (above.label for above in node.ancestors if above.label)
        return next((label.address for label in labels if label.style == "annex"), ())


def _is_bracketed(clause: Node | None) -> bool:
    return bool(clause and clause.label and clause.label.style.endswith(")"))


def _doubt(node: Node, label: Label) -> tuple[bool, bool, bool]:
    """Headings and full numbers are likelier to be meant than the items of some list."""
    return node.kind != "heading", label.is_relative, _is_bracketed(node)


def _clear_best(bearers: list[tuple[tuple[bool, bool, bool], Node]]) -> Node | None:
    least = min(doubt for doubt, _ in bearers)
    best, *rivals = (node for doubt, node in bearers if doubt == least)
    return None if rivals else best
