"""The exceptions that directly follow a block, or the list or table that it belongs to."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spans.governing.document import Document
from spans.governing.links import Link, Role
from spans.governing.outline import Node

_MAX_IN_A_ROW = 3
_OPENS_EXCEPTION = re.compile(
    r"""\W{0,4}(?:(?:please\s+)?(?:note|important|warning)(?:\s+that)?\W{1,4})?
    (?: however | but | nevertheless | nonetheless | that\s+said | even\s+so
      | (?:an?\s+|the\s+(?:only\s+)?|one\s+|as\s+an\s+|by\s+way\s+of\s+)?ex(?:ception|emption)s?
      | exclusions? | provided,?\s+(?:however|that|always) | (?:except|save)\s+that
      # With a number these point elsewhere, and are found as references.
      | (?:notwithstanding|despite)(?!\s+(?:\w+\s+){0,4}(?:section|clause|article|§)s?\s*\d)
      | nothing\s+in\s+the\s+(?:foregoing|above|preceding)
      | (?:this|that|these|those|such|the\s+(?:above|foregoing|preceding))\s+(?:\S+\s+){0,8}?
        (?:(?:do|does|shall|will)\s+not|do(?:es)?n['’]t|won['’]t)\s+(?:apply|extend|cover|include)
      | (?:this|these)\s+(?:\w+\s+){0,2}only\s+appl(?:y|ies)
      | (?:this|these)\s+(?:\w+\s+){0,2}appl(?:y|ies)\s+only
      | [\w ,]{1,40},\s+however
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_LIMITING_NOTE = re.compile(
    r"\W{0,4}(?:please\s+)?(?:also\s+)?note\b.{0,160}?\b(?:not|cannot|only|unless|except)\b",
    re.IGNORECASE | re.DOTALL,
)
# "Except as agreed, ..." and a numbered "Except where ..., ..." open rules of their own.
_OPENS_WITH_EXCEPT = re.compile(r"except\b(?!\s+as\b)", re.IGNORECASE)


def exceptions(document: Document) -> dict[Node, list[Link]]:
    body = [node for node in document.nodes if node.kind != "footnote"]
    excepting = {node for node in body if _is_exception(document, node)}
    if not excepting:
        return {}
    following = {node.stop: after for node, after in pairwise(body)}
    end_of = _ends_of_lists_and_tables(body)

    def after(stop: int) -> Iterator[Link]:
        for _ in range(_MAX_IN_A_ROW):
            node = following.get(stop)
            if node is None or node not in excepting:
                return
            yield document.opening(Role.exception, node.first, node.reach)
            stop = node.reach

    def found(node: Node) -> Iterator[Link]:
        yield from after(node.stop)
        yield from after(node.reach)
        end = end_of.get(node, 0)
        if end in following and not following[end].is_listed:
            yield from after(end)

    return {node: list(dict.fromkeys(found(node))) for node in body if node.kind != "heading"}


def _is_exception(document: Document, node: Node) -> bool:
    if node.is_row or node.kind == "code":
        return False
    words = document.unlabelled(node)
    if node.label is None and _OPENS_WITH_EXCEPT.match(words):
        return True
    return bool(_OPENS_EXCEPTION.match(words) or _LIMITING_NOTE.match(words))


def _ends_of_lists_and_tables(body: list[Node]) -> dict[Node, int]:
    ends: dict[Node, int] = {}
    after = None
    for node in reversed(body):
        if node.is_row or node.kind == "item":
            goes_on = after is not None and after in ends and after.is_row == node.is_row
            ends[node] = ends[after] if after and goes_on else node.stop
        after = node
    return ends
