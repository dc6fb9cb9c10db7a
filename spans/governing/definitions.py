"""The definitions of the defined terms that a piece uses."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from spans.governing import glossary
from spans.governing.document import Document
from spans.governing.glossary import Definition, Form
from spans.governing.links import Link, Role

# A term in more than this share of the pieces is the document's subject, and no news.
_PERVASIVE_SHARE = 0.15
_MIN_PERVASIVE_USES = 20
_LONG_GLOSSARY = 40
_MAX_ACRONYM_LENGTH = 5
_MAX_TERM_WORDS = 8
_MAX_DEFINITION_PIECES = 20

_WORD = re.compile(r"\w+")
# Names for the reader, the writer and the document, and words that only open a sentence.
_NEEDS_NO_DEFINITION = re.compile(
    r"you|your|we|us|our|part(?:y|ies)|agreement|policy|terms|company|this|that|it|which|the|an?"
    r"|note|example|short version|(?:receiving|disclosing) party|recipient|discloser"
)


@dataclass(eq=False)
class _Term:
    words: list[str]
    form: Form
    defined_at: list[int] = field(default_factory=list)
    used_at: set[int] = field(default_factory=set)
    used_loosely_at: set[int] = field(default_factory=set)  # Without its capitals.
    capitalised_mid_sentence: int = 0

    def users(self, *, in_long_glossary: bool) -> set[int]:
        if self.form is Form.named or _is_acronym(self.words[0]):
            return self.used_at
        if len(self.words) == 1:
            # Where a writer marks a term with a capital, the plain word has its everyday sense.
            if 3 * self.capitalised_mid_sentence > len(self.used_loosely_at):
                return self.used_at
            # A long glossary explains everyday words too, such as "access" and "update".
            if in_long_glossary and self.form is Form.entry:
                return set()
        return self.used_at | self.used_loosely_at


@dataclass
class _Trie:
    """Terms by their words in lower case, so that 10,000 are sought as quickly as one."""

    branches: dict[str, "_Trie"] = field(default_factory=dict)
    term: _Term | None = None

    def add(self, words: list[str], term: _Term) -> None:
        trie = self
        for word in words:
            trie = trie.branches.setdefault(word, _Trie())
        trie.term = term

    def longest(self, words: list[str], start: int) -> _Term | None:
        trie, term = self, None
        for word in words[start : start + _MAX_TERM_WORDS]:
            if word not in trie.branches:
                break
            trie = trie.branches[word]
            term = trie.term or term
        return term


def definitions(document: Document) -> dict[int, list[Link]]:
    found = list(glossary.definitions(document))
    terms = _terms(found)
    if not terms:
        return {}
    _find_uses(document, terms)
    fully_defining = {each.piece for each in found if each.form is not Form.named}
    pervasive = max(_MIN_PERVASIVE_USES, _PERVASIVE_SHARE * len(document.pieces))
    links = defaultdict(list)
    # Not ranked by rarity, or an edit elsewhere could change which definitions a piece keeps.
    for term in sorted(terms, key=lambda term: (term.form, -len(term.words), term.words)):
        users = term.users(in_long_glossary=len(terms) > _LONG_GLOSSARY)
        if len(users) <= pervasive:
            passages = [_passage(document, at, term.form, fully_defining) for at in term.defined_at]
            for index in users.difference(term.defined_at):
                # A term defined again has its new meaning from there on.
                links[index].append(passages[max(0, bisect_right(term.defined_at, index) - 1)])
    return links


def _terms(found: list[Definition]) -> list[_Term]:
    terms: dict[str, _Term] = {}
    for name, form, piece in sorted(found, key=lambda each: each.form):
        words = _WORD.findall(name)
        key = " ".join(words).lower()
        if len(key) > 1 and not _NEEDS_NO_DEFINITION.fullmatch(key):
            term = terms.setdefault(key, _Term(words, form))
            if form is term.form:
                term.defined_at.append(piece)
    return list(terms.values())


def _trie(terms: list[_Term]) -> _Trie:
    trie = _Trie()
    # Terms as written come last, so that "Services" is not taken for a plural of "Service".
    for term in terms:
        *modifiers, noun = (word.lower() for word in term.words)
        for form in _other_numbers(noun):
            trie.add([*modifiers, form], term)
    for term in terms:
        trie.add([word.lower() for word in term.words], term)
    return trie


def _other_numbers(noun: str) -> Iterator[str]:
    if noun.endswith("ies"):
        yield noun[:-3] + "y"
    elif noun.endswith(("ss", "x", "ch", "sh")):
        yield noun + "es"
    elif noun.endswith("s"):
        yield noun[:-1]
    else:
        yield from (noun + "s", re.sub("y$", "ies", noun))


def _find_uses(document: Document, terms: list[_Term]) -> None:
    trie = _trie(terms)
    for index, piece in enumerate(document.pieces):
        if piece.kind in ("heading", "code"):
            continue
        words = _WORD.findall(document.words[index])
        lowered = " ".join(words).lower().split()
        taken = 0
        for at in [at for at, word in enumerate(lowered) if word in trie.branches]:
            if at >= taken and (term := trie.longest(lowered, at)):
                taken = at + len(term.words)
                if at and lowered[at - 1] == "this" and _is_acronym(term.words[0]):
                    continue  # "This NDA" is the document itself.
                if _has_capitals_of(term, words[at:taken]):
                    term.used_at.add(index)
                    term.capitalised_mid_sentence += at > 1 and index != term.defined_at[0]
                else:
                    term.used_loosely_at.add(index)


def _has_capitals_of(term: _Term, words: list[str]) -> bool:
    return all(
        word.removesuffix("s") == defined
        if _is_acronym(defined)
        else word[0].isupper() or not defined[0].isupper()
        for defined, word in zip(term.words, words, strict=True)
    )


def _is_acronym(word: str) -> bool:
    return word.isupper() and len(word) <= _MAX_ACRONYM_LENGTH


def _passage(document: Document, first: int, form: Form, defining: set[int]) -> Link:
    """A definition runs on, through any list under it, until the next one begins."""
    if form is Form.named:
        return document.link(Role.definition, first, first + 1)
    node = document.node_of[first]
    limit = min(node.reach, first + _MAX_DEFINITION_PIECES)
    stop = next((index for index in range(first + 1, limit) if index in defining), limit)
    return document.opening(Role.definition, first, stop)
