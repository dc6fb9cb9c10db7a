"""Where a document defines its terms."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from spans.governing.document import Document
from spans.governing.outline import Node

_MAX_TERM_WORDS = 6
_TERM = r"[^\W\d_][^\"“”‘\n]{0,59}?"
_QUOTED = rf"(?:[\"“]{_TERM}[\"”]|(?<!\w)[‘']{_TERM}[’'](?!\w))"
_QUOTED_LIST = rf"{_QUOTED}(?:,?\s+(?:(?:and|or)\s+)?(?:the\s+)?{_QUOTED}){{0,5}}"
_MEANS = r"(?:(?:shall|will)\s+)?(?:means?|refers?(?=,|\s+to)|ha(?:s|ve)\s+the\s+meanings?)\b"
_ASIDE = r"(?:\s*\([^()]{1,60}\)|,?\s+(?:as|when)\s+used\s[^,.]{1,40}?,?)?"

_HAS_QUOTE = re.compile(r"[\"“‘]|'(?<!\w')")
_EACH_QUOTED = re.compile(_QUOTED)
_QUOTED_MEANS = re.compile(rf"({_QUOTED_LIST}){_ASIDE}[,:]?\s+(?:{_MEANS}|(?:is|are) defined as)")
_QUOTED_IS = re.compile(
    rf"(?:(?:An?|The(?:\s+term)?)\s+)?({_QUOTED_LIST}){_ASIDE}"
    r"(?::|\s+(?:is|are|represents?|consists?\s+of|(?:shall\s+)?includes?)\b)"
)
_NAMED_IN_PASSING = re.compile(
    r"(?:\((?:[^()\"“”]{0,60}?(?:\b(?:the|an?|as|each|hereinafter|collectively|together)|,)\s+)?"
    rf"|referred\s+to\s+(?:herein\s+)?as\s+(?:the\s+|an?\s+)?)({_QUOTED_LIST})(?=\s*[).,;])"
)
_EXAMPLE = re.compile(r"\b(?:e\.g|such as|for example|see|like|marked)\b", re.IGNORECASE)
_BARE_MEANS = re.compile(rf"((?:[A-Z][\w-]*\s+){{1,5}}){_MEANS}(?!\s+that)")
_ENTRY = re.compile(rf"[\"“]?({_TERM})[\"”]?(?:\s*[:|\t]|\s+[–—-]\s|\s+{_MEANS})")
# Without cell borders, the last capital of the opening run starts the definition.
_RUN_IN_ENTRY = re.compile(r"((?:\(?[A-Z][\w-]*\)?\s+){1,5})(?=[A-Z][a-z]*\s+[a-z])")
_ABBREVIATED = re.compile(r"(.+?)\s*\((\w+)\)")
_GLOSSARY_TITLE = re.compile(
    r"(?:^|\W\s|\band\s)(?:key\s+)?(?:definitions|glossary|defined\s+terms|terminology)\b",
    re.IGNORECASE,
)
_GLOSSARY_HEADER = re.compile(r"(?:defined )?terms?\W+(?:definition|meaning)s?", re.IGNORECASE)


class Form(IntEnum):
    """How a term is defined, the most deliberate way first."""

    stated = 1  # "Fare" means ...
    entry = 2  # Fare: ...
    described = 3  # A "Fare" is ...
    named = 4  # ... (the "Fare")


class Definition(NamedTuple):
    term: str
    form: Form
    piece: int


def definitions(document: Document) -> Iterator[Definition]:
    entries = set(_glossary_blocks(document))
    for index, node in enumerate(document.node_of):
        if node.kind in ("code", "header_row"):
            continue
        opens_block = index == node.first
        words = document.unlabelled(node) if opens_block else document.words[index]
        found = list(_in_prose(words)) if node.kind != "heading" else []
        if opens_block and node in entries and all(form is Form.named for _, form in found):
            found += [(term, Form.entry) for term in _entry_terms(words, node)]
        for term, form in found:
            if len(term.split()) <= _MAX_TERM_WORDS:
                yield Definition(term.strip(" ,."), form, index)


def _in_prose(words: str) -> Iterator[tuple[str, Form]]:
    if bare := _BARE_MEANS.match(words):
        yield re.sub(r"^(?:An?|The)\s+", "", bare[1].strip()), Form.stated
    if not _HAS_QUOTE.search(words):
        return
    found = [(match, Form.stated) for match in _QUOTED_MEANS.finditer(words)]
    if described := _QUOTED_IS.match(words):
        found.append((described, Form.described))
    for named in _NAMED_IN_PASSING.finditer(words):
        if not _EXAMPLE.search(words, named.start(), named.start(1)):
            found.append((named, Form.named))
    for match, form in found:
        yield from ((quoted[1:-1], form) for quoted in _EACH_QUOTED.findall(match[1]))


def _glossary_blocks(document: Document) -> Iterator[Node]:
    glossaries: set[Node] = set()
    in_table = False
    for node in document.nodes:
        if node.kind == "header_row":
            in_table = _GLOSSARY_HEADER.match(document.words[node.first]) is not None
        in_table = in_table and node.is_row
        if in_table or (node.ancestors and _owner(node) in glossaries):
            yield node
        title = document.unlabelled(node) if node.kind == "heading" or node.label else ""
        if len(title) < 60 and _GLOSSARY_TITLE.search(title):
            glossaries.add(node)


def _owner(node: Node) -> Node | None:
    """The heading or clause directly above, past any lead-in."""
    return next((above for above in node.ancestors if above.kind == "heading" or above.label), None)


def _entry_terms(words: str, node: Node) -> list[str]:
    if node.kind == "heading":
        term = words
    elif entry := _ENTRY.match(words) or (node.is_row and _RUN_IN_ENTRY.match(words)):
        term = entry[1].strip()
    elif node.kind == "item" and node.reach > node.stop and not words.endswith("."):
        term = words  # With its definition under it, as in HTML's definition lists.
    else:
        return []
    abbreviated = _ABBREVIATED.fullmatch(term[:80])
    return list(abbreviated.groups()) if abbreviated else [term]
