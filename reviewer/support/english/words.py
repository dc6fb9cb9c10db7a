"""A text as words, spelled one way, each with its range."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from reviewer.support.english.vocabulary import SYNONYMS, Senses, meaning

_LETTERS = r"[^\W\d_][^\W_]*(?:[\u0300-\u036f\u00ad]+[^\W_]*)*"
_TOKEN = re.compile(
    # Passed over: "(a)", "owner(s)", the echo in "thirty (30)", "[2]", and web addresses.
    r"\((?:[a-z]|[ivx]{2,4}|\d{1,3})\)|\[\d{1,3}\]|https?://\S+"
    r"|(?<![^\n])\d{1,2}[.)](?!\S)"  # And the number of a list item.
    r"|((?:[A-Za-z]\.){2,5}"
    r"|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.:]\d+)*"
    rf"|{_LETTERS}(?:['’][A-Za-z]{{1,2}}\b)?"
    r"|[,;:.!?()$€£¥₹%—]|(?<=\s)[-–](?=\s)|--|(?<=\d)[-–](?=\$?\d))"
)
_SPELLED_OUT = {
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "shan't": "shall not",
    **{f"{word}'s": f"{word} is" for word in ("it", "that", "there", "what", "who", "he", "she")},
    "u.s.": "usa",
    "--": "—",
    "–": "-",
}
_ENDINGS = {"n't": "not", "'re": "are", "'ll": "will", "'ve": "have", "'d": "would", "'m": "am"}


class Word(NamedTuple):
    start: int
    end: int
    form: str  # In lower case. "Isn't" is two words with one range: "is" and "not".
    is_capitalised: bool
    stem: str
    senses: Senses
    weight: float


def read_words(text: str, start: int, end: int) -> list[Word]:
    words = [
        Word(found.start(), found.end(), *described)
        for found in _TOKEN.finditer(text, start, end)
        if found[1]
        for described in _described(found[1])
    ]
    for at, (first, second) in enumerate(pairwise(words)):
        if senses := SYNONYMS.get(f"{first.stem} {second.stem}"):
            words[at : at + 2] = (x._replace(senses=x.senses | senses) for x in words[at : at + 2])
    return words


@lru_cache(maxsize=50_000)
def _described(token: str) -> list[tuple[str, bool, str, Senses, float]]:
    return [(form, token[0].isupper(), *meaning(form)) for form in _forms(token)]


def _forms(token: str) -> list[str]:
    if token == "US":
        return ["usa"]
    is_plural_acronym = len(token) > 2 and token[-1] == "s" and token[:-1].isupper()
    form = token[:-1].lower().rstrip("'’") if is_plural_acronym else token.lower()
    if form.isascii() and form.isalnum() and form != "cannot":
        return [form]
    form = unicodedata.normalize("NFC", form).replace("’", "'").replace("\u00ad", "")
    if form in _SPELLED_OUT:
        return _SPELLED_OUT[form].split()
    for ending, word in _ENDINGS.items():
        if form.endswith(ending) and form != ending:
            return [form.removesuffix(ending), word]
    return [form.removesuffix("'s").replace(".", "") if form[0].isalpha() else form]
