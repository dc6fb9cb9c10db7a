"""What is known about a word, from the lists beside this module."""

import re
from collections import defaultdict
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from reviewer.support.english.numbers import VALUES
from spans.terms import terms

GENERAL_WEIGHT = 0.3
_ROOT_LENGTH = 6  # "Authorise" and "authority" share a root, though not a stem.
_BRITISH = re.compile(
    r"(?<=\w{3}[iy])s(?=(?:e[sdr]?|ing|ations?)$)|(?<=\w{3}o)u(?=r(?:s|ed|ing|able)?$)"
    r"|(?<=licen)c|(?<=[do][ef]fen)c"
)
_AMERICAN = {"s": "z", "u": "", "c": "s"}

Senses = frozenset[str]


class Meaning(NamedTuple):
    """Two words are alike if they share a sense."""

    stem: str
    senses: Senses
    weight: float  # How much it says: 0 for grammar, 1 for subject matter.


def _lines(name: str) -> list[str]:
    text = files(__package__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def listed(name: str) -> list[str]:
    return " ".join(_lines(name)).split()


_REGULAR = {form: word for word, *forms in map(str.split, _lines("irregular")) for form in forms}


def stem(form: str) -> str:
    spelling = _BRITISH.sub(lambda found: _AMERICAN[found[0]], _REGULAR.get(form, form))
    return "".join(terms(spelling)) or form


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def _synonyms() -> dict[str, set[str]]:
    senses = defaultdict(set)
    for number, line in enumerate(_lines("synonyms")):
        for entry in line.split():
            senses[" ".join(map(stem, entry.split("-")))].add(f"#{number}")
    return dict(senses)


def _opposites() -> dict[str, set[str]]:
    opposites: dict[str, set[str]] = defaultdict(set)
    for line in _lines("opposites"):
        left, right = map(stems, line.split("/"))
        for own, others in ((left, right), (right, left)):
            for word in own:
                opposites[word] |= others
    return dict(opposites)


GRAMMAR = frozenset(listed("grammar"))
# Forms, as "approver" has the stem of "approve".
PARTIES = frozenset(
    form for word in listed("parties") for form in (word, re.sub("y$", "ie", word) + "s")
)
SYNONYMS = _synonyms()
OPPOSITES = _opposites()
_GENERAL = frozenset(map(stem, listed("general")))


def meaning(form: str) -> Meaning:
    if not form[0].isalnum():
        return Meaning(form, frozenset(), 0)
    own = stem(form)
    senses = set(SYNONYMS.get(own, ()))
    if form in VALUES:
        senses.add(str(VALUES[form]))
    if form in GRAMMAR:
        return Meaning(own, frozenset(senses), 0)
    senses |= {own, own[:_ROOT_LENGTH]} if own.isalpha() else {form.replace(",", "")}
    return Meaning(own, frozenset(senses), GENERAL_WEIGHT if own in _GENERAL else 1)


@lru_cache(maxsize=50_000)
def is_listed(form: str) -> bool:
    own = meaning(form).stem
    return form in GRAMMAR or own in _GENERAL or own in SYNONYMS or form in PARTIES
