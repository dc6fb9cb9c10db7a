"""How one statement stands to another, read with the support checker's words and checks."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import product

from reviewer.support.checking import compare
from reviewer.support.checks import find_doubts
from reviewer.support.english.figures import Figure, read_figures
from reviewer.support.english.phrases import Phrase, beyond, pattern, share
from reviewer.support.english.qualifiers import HEDGE, qualifiers
from reviewer.support.english.vocabulary import OPPOSITES, Senses, stem, stems
from reviewer.support.english.words import Word
from reviewer.support.result import Passage
from spans.quotes import fold
from spans.sentences import sentence_ranges

# Far weaker than what a reviewer is shown: any doubt is a reason to ask a person.
LEAST_DOUBT = 0.25

# Every word, number and sign, such as <, ? or a minus. Other punctuation is passed over.
_TOKEN = re.compile(r"(?:(?<!\w)[-.])?\d+(?:[.,:/]\d+)*|\w+|[^\w\s.,;:!'\"()*`。、-]")
_REPLY = re.compile(r"\W*(yes|no)\**(?:[,.;:!]|\s*[—–]|\s-|$)", re.IGNORECASE)
_MAY_BREAK = re.compile(r"[.!?]\S*\s+\S|[。！？].")
_UNDOING = re.compile("^(?:un|in|im|il|ir|dis|non)")
_MODAL = stems("able allow permit entitled need require")
_PREPOSITION = pattern("to|from|by|for|with|against|on|in|at|of|into|through|between")
_DENIAL = pattern(
    r"not|no(?! ,)|never|neither|nor|none|nobody|nothing|without"
    r"|non\S*|prohibit\S*|forbid\S*|banned"
)
# Small words on which a rule turns, with those that mean the same.
_PIVOTS = [
    pattern(words)
    for words in (
        "or|either",
        "unless|except|excluding|other than|apart from",
        "before|prior|ahead|advance|beforehand|earlier",
        "after|afterwards?|following|later|once",
        "above|over|more|exceed\\S*|longer",
        "below|under|less|fewer|shorter",
        "even|regardless|always|whatever",
        "only|solely|exclusively",
        "some|certain|most|many|several|few|usually|generally|normally|sometimes|often",
        "until|till",
        "up|off|out",
    )
]


class Wording:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(x for x in _TOKEN.findall(fold(self.text).casefold()) if x != "the")

    def is_same(self, other: "Wording") -> bool:
        """Whatever the case, spacing and punctuation, and with or without "the"."""
        return self.tokens == other.tokens and self.reply == other.reply

    @cached_property
    def reply(self) -> str | None:
        """The "Yes" or "No" that it opens with: "No, fees apply" is not "No fees apply"."""
        found = _REPLY.match(self.text)
        return found[1].lower() if found else None

    def is_within(self, other: "Wording") -> bool:
        return f" {' '.join(self.tokens)} " in f" {' '.join(other.tokens)} "

    @cached_property
    def sentences(self) -> list["Wording"]:
        return [
            wording(line[start:end])
            for line in self.text.splitlines()
            for start, end in (sentence_ranges(line) if _MAY_BREAK.search(line) else [(0, None)])
            if any(map(str.isalnum, line[start:end]))
        ]

    @cached_property
    def phrase(self) -> Phrase:
        return Phrase.read(self.text, (0, len(self.text)))

    @property
    def senses(self) -> Senses:
        return self.phrase.senses

    @cached_property
    def figures(self) -> list[Figure]:
        return [each for each in read_figures(self.phrase) if each.unit or not each.is_implied]

    @cached_property
    def prose(self) -> Phrase:
        """Without the figures, whose "no more than" denies nothing."""
        taken = {at for figure in self.figures for at in range(figure.first, figure.stop)}
        return Phrase(self.text, [x for at, x in enumerate(self.phrase.words) if at not in taken])

    @property
    def content(self) -> list[Word]:
        return self.prose.content

    @cached_property
    def denials(self) -> int:
        return len(_DENIAL.findall(self.prose.plain))

    @cached_property
    def pivots(self) -> list[bool]:
        return list(map(self.prose.has, _PIVOTS))

    @cached_property
    def signs(self) -> set[str]:
        """What the checker does not read, such as <, a minus or a number in brackets."""
        read = {word.form for word in self.phrase.words}
        return {x for x in self.tokens if x not in read and not any(map(str.isalpha, x))}

    @cached_property
    def outline(self) -> list[object]:
        """Who does what to whom, and which figure goes with which."""
        figures = {figure.first: figure.values for figure in self.figures}
        return [
            figures.get(at) or word.stem
            for at, word in enumerate(self.phrase.words)
            if at in figures or word.form in ("by", "from") or word in self.content
        ]

    def narrows(self, other: "Wording") -> bool:
        """It has a hedge or a condition that the other lacks."""
        bodies = (each.body.content for each in qualifiers(self.phrase))
        is_hedged = self.phrase.has(HEDGE) and not other.phrase.has(HEDGE)
        return is_hedged or any(beyond(body, other.senses) for body in bodies)

    @cached_property
    def subject(self) -> list[Word]:
        """Its content, without the words for "may" and "must" that the checker weighs."""
        return [word for word in self.content if word.stem not in _MODAL]

    def opposes(self, other: "Wording") -> bool:
        """It has "open" for the other's "close", or "unpaid" for its "paid"."""
        own, its = ({word.form for word in each.phrase.words} for each in (self, other))
        return any(
            stem(two) in OPPOSITES.get(stem(one), ())
            or _UNDOING.sub("", one) == two
            or _UNDOING.sub("", two) == one
            for one, two in product(own - its, its - own)
        )

    def redirects(self, other: "Wording") -> bool:
        """It has "to suppliers" for the other's "from suppliers"."""
        own, its = self._prepositions, other._prepositions
        return any(own[word] != its[word] for word in own.keys() & its.keys())

    @cached_property
    def _prepositions(self) -> dict[str, str]:
        """By the word that each leads to."""
        words = self.phrase.words
        return {
            following.stem: words[first].form
            for _, first, stop in self.phrase.matches(_PREPOSITION)
            for following in self.phrase[stop:].content[:1]
        }

    def covers(self, other: "Wording") -> float:
        """How much of the other's subject it has too, from 0 to 1."""
        return share(other.content, self.senses)

    def follows_from(self, source: "Wording") -> bool:
        """It has no word or figure that the source lacks, and the checker has no doubt."""
        is_within = source.covers(self) == 1 and not source.lacks(self.figures)
        return is_within and self.denials == source.denials and doubts(self, source) == set()

    def gives(self, figure: Figure) -> bool:
        return any(_is_equal(figure, own) for own in self.figures)

    def lacks(self, figures: Iterable[Figure]) -> list[Figure]:
        return [figure for figure in figures if not self.gives(figure)]


wording = lru_cache(maxsize=4096)(Wording)


def _is_equal(one: Figure, other: Figure) -> bool:
    return (
        one.unit == other.unit
        and one.is_given_by(other)
        and other.is_given_by(one)
        and (one.days == "business") == (other.days == "business")
        and {one.bound, other.bound} != {"most", "least"}
    )


def doubts(said: Wording, source: Wording, least: float = LEAST_DOUBT) -> set[str] | None:
    """The codes of the checks by which it departs from it. None if the checks do not apply."""
    found = _doubts(said.text, source.text)
    return None if found is None else {code for code, strength in found if strength >= least}


@lru_cache(maxsize=4096)
def _doubts(text: str, source: str) -> list[tuple[str, float]] | None:
    comparison = compare(text, [Passage(source)])
    return [(x.code, x.strength) for x in find_doubts(comparison)] if comparison else None
