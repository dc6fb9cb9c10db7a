"""Cross-references, read both ways: what a piece refers to, and what refers to it."""

import re
from collections import defaultdict
from itertools import islice

from spans.governing.clauses import Clauses
from spans.governing.document import Document
from spans.governing.links import Link, Role
from spans.governing.mentions import mentions, own_names
from spans.governing.outline import Node

# Naming a long chapter, or a string of clauses, says nothing about any one of their sentences.
_MAX_MENTIONED_LENGTH = 2500
_MAX_NAMED_TOGETHER = 3
_MAX_KEPT_PER_CLAUSE = 4
_MAX_READ_PER_PIECE = 8

_LISTS_CLAUSES = re.compile(
    r"(?:table of )?contents|index|change ?log|revisions|(?:record|summary|history) of changes"
    r"|(?:revision|version|change|document|amendment) (?:history|log|record|control)",
    re.IGNORECASE,
)
_LOGS_A_VERSION = re.compile(r"v?\d{1,2}\.\d{1,3}[ |]+(?:\d\d? [A-Z]\w+|[A-Z]\w+ \d\d?,) \d{4}\b")
_OVERRIDES_BEFORE = re.compile(
    r"\b(?:notwithstanding|despite|regardless of|nothing in|exceptions? to|exempt from|overrides?"
    r"|prevails? over|precedence over|instead of|in lieu of)\b[^,;.]*$",
    re.IGNORECASE,
)
_OVERRIDES_AFTER = re.compile(
    r"[^;]{0,80}?\b(?:(?:do|does|shall|will) not (?:apply|prevent|prohibit|restrict|limit)"
    r"|appl(?:y|ies) only|only appl(?:y|ies)|(?:is|are) (?:waived|suspended))\b"
)
_MERELY_POINTS = re.compile(r"\b(?:see(?: also)?|refer to|defined in)\s+$", re.IGNORECASE)


class References:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._targets: dict[int, dict[Node, Link]] = {}
        self._overriding: dict[Node, list[Link]] = defaultdict(list)
        self._mentioning: dict[Node, list[Link]] = defaultdict(list)
        for index, targets in _resolved_mentions(document).items():
            self._targets[index] = {
                target: document.opening(Role.reference, target.first, target.reach)
                for target in targets
            }
            for target, at in targets.items():
                self._add_referrer(index, at, target)

    def made_by(self, sources: list[int], index: int) -> list[Link]:
        """The clauses that these pieces name, but for those that hold the piece at `index`."""
        return [
            link
            for source in sources
            if source in self._targets
            for target, link in islice(self._targets[source].items(), _MAX_READ_PER_PIECE)
            if not target.first <= index < target.reach
        ]

    def overriding(self, node: Node) -> list[Link]:
        """Sentences that set aside a clause that the block is in: "Notwithstanding section 3"."""
        return _innermost_first(self._overriding, node)

    def mentioning(self, node: Node) -> list[Link]:
        return _innermost_first(self._mentioning, node)

    def _add_referrer(self, index: int, at: int, target: Node) -> None:
        document, words = self._document, self._document.words[index]
        before = words[max(0, at - 60) : at]
        if _OVERRIDES_BEFORE.search(before) or _OVERRIDES_AFTER.match(words, at):
            referrers = self._overriding[target]
        elif self._is_worth_showing(index, before, target):
            referrers = self._mentioning[target]
        else:
            return
        if len(referrers) < _MAX_KEPT_PER_CLAUSE:
            node = document.node_of[index]
            leads_in = node.introduces and index == node.stop - 1
            stop = node.reach if leads_in else index + 1
            referrers.append(document.opening(Role.referrer, index, stop))

    def _is_worth_showing(self, index: int, before: str, target: Node) -> bool:
        return (
            not target.first <= index < target.reach
            and self._document.length(target.first, target.reach) <= _MAX_MENTIONED_LENGTH
            and len(self._targets[index]) <= _MAX_NAMED_TOGETHER
            and not _MERELY_POINTS.search(before)
        )


def _resolved_mentions(document: Document) -> dict[int, dict[Node, int]]:
    """For each piece, the clauses that it names and where in it each is first named."""
    resolved: dict[int, dict[Node, int]] = defaultdict(dict)
    clauses, names = Clauses(document), own_names(document.text)
    listings = _listings(document)
    for index, node in enumerate(document.node_of):
        start = node.label.length if node.label and index == node.first else 0
        for mention in mentions(document.words[index], start, names):
            if node.kind in ("heading", "code") or node in listings:
                break
            target = clauses.find(mention, node)
            if target and not _repeats_title(document, index, target):
                resolved[index].setdefault(target, mention.at)
    return resolved


def _listings(document: Document) -> set[Node]:
    """Contents and change logs: all under such a heading or caption, and any dated version."""
    listings: set[Node] = set()
    previous = None
    for node in document.nodes:
        if (
            _LISTS_CLAUSES.fullmatch(document.unlabelled(node))
            or (node.kind != "heading" and node.heading in listings)
            or (node.is_row and previous in listings)
            or (node.is_row and _LOGS_A_VERSION.match(document.words[node.first]))
        ):
            listings.add(node)
        previous = node
    return listings


def _repeats_title(document: Document, index: int, target: Node) -> bool:
    """A line of contents, wherever it stands: "Appendix A: Rates ..... 12"."""
    line = document.words[index].rstrip("0123456789.…| \t")
    return line.casefold() == document.words[target.first].rstrip("0123456789. ").casefold()


def _innermost_first(referrers: dict[Node, list[Link]], node: Node) -> list[Link]:
    return [link for clause in (node, *node.ancestors) for link in referrers.get(clause, ())]
