"""Runs of words that can be searched with simple patterns, compared and cut into clauses."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

from reviewer.support.english.vocabulary import Senses
from reviewer.support.english.words import Word, read_words
from spans.lines import Range

LONGEST_QUOTATION = 140

AUXILIARY = (
    "(?:am|is|are|was|were|do|does|did|has|have|had"
    "|can|could|may|might|must|shall|should|will|would)"
)


def pattern(alternatives: str) -> re.Pattern[str]:
    """Matches whole words of `Phrase.plain`, which has one space between all words and marks."""
    return re.compile(rf"(?<!\S)(?:{alternatives})(?!\S)")


_OPENS_CLAUSE = pattern(
    r"[,;:()—]|(?:even |only )?(?:if|when|though)|unless|but|although|because|whereas|while|where"
    r"|whether|which|until|except|(?:so|as) long as|so(?! long)"
    r"|provided(?= that| you| they| it| the)"
    rf"|(?:and|or|nor)(?= (?:\S+ ){{0,2}}{AUXILIARY} | (?:it|they|you|we|then|not|never) )"
)
_JOINT = pattern("and|or|that|who|for|in|on|at|with|from|under|by|as|through|via")
_LEADS_ON = pattern("[,;:()—]|and|or|but|that|so")
_DANGLES = pattern("[,;:(—]|and|or|but|that|an?|the|of|to|for|in|on|at|by|with|from|as|its|your")
_MOST_DESCRIBED = 2
_SHORT_CLAUSE = 14  # Words


@dataclass(frozen=True, eq=False)
class Phrase:
    source: str  # The whole claim or passage, to which the words' ranges refer.
    words: list[Word]
    passage: int | None = None  # None in the claim.

    @classmethod
    def read(cls, source: str, place: Range, passage: int | None = None) -> "Phrase":
        return cls(source, read_words(source, *place), passage)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, part: slice) -> "Phrase":
        return Phrase(self.source, self.words[part], self.passage)

    @cached_property
    def plain(self) -> str:
        return " ".join([word.form for word in self.words])

    @cached_property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.weight]

    @cached_property
    def senses(self) -> Senses:
        return senses_of(self.words)

    @cached_property
    def range(self) -> Range:
        """Without punctuation at either end, except to pair a bracket or quotation mark."""
        kept = [word for word in self.words if word.form not in ",;:.!?()—-"] or self.words
        start, end = kept[0].start, kept[-1].end
        for opening, closing in ("[]", "“”", "()"):
            inside = self.source[start:end]
            unclosed = inside.count(opening) - inside.count(closing)
            start -= unclosed < 0 and self.source.endswith(opening, 0, start)
            end += unclosed > 0 and self.source.startswith(closing, end)
        return start, end

    @property
    def quoted(self) -> str:
        text = " ".join(self.source[slice(*self.range)].split())
        if len(text) > LONGEST_QUOTATION:
            text = text[:LONGEST_QUOTATION].rsplit(" ", 1)[0] + "…"
        return f"“{text}”"

    @cached_property
    def clauses(self) -> list["Phrase"]:
        return self.split(_OPENS_CLAUSE)

    def has(self, wanted: re.Pattern[str]) -> bool:
        return wanted.search(self.plain) is not None

    def matches(self, wanted: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int, int]]:
        """Each match, with the index of its first word and of the word after it."""
        for found in wanted.finditer(self.plain):
            first = bisect_right(self._offsets, found.start()) - 1
            yield found, first, bisect_left(self._offsets, found.end())

    def first(self, wanted: re.Pattern[str]) -> "Phrase | None":
        return next((self[first:stop] for _, first, stop in self.matches(wanted)), None)

    def split(self, opening: re.Pattern[str]) -> list["Phrase"]:
        """Cut before each match. Parts of punctuation alone are dropped."""
        cuts = [0, *(first for _, first, _ in self.matches(opening)), len(self)]
        parts = (self[a:b] for a, b in pairwise(cuts))
        return [part for part in parts if any(word.form[0].isalnum() for word in part.words)]

    def outside(self, part: "Phrase") -> list[Word]:
        """Its content without that of one of its parts."""
        start, end = part.range
        return [word for word in self.content if not start <= word.start < end]

    def around(self, first: int, stop: int) -> "Phrase":
        """These words as one would quote them: in their clause or, if it is long, a part of it."""
        cuts = [0, *(at for _, at, _ in self.matches(_OPENS_CLAUSE)), len(self)]
        start, end = max(x for x in cuts if x <= first), min(x for x in cuts if x >= stop)
        if end - start > _SHORT_CLAUSE:
            # Prepositions and conjunctions are where a long clause comes apart.
            joints = [at for _, at, _ in self.matches(_JOINT) if start < at < end]
            start = max((x for x in joints if x <= first - 3), default=start)
            end = min((x for x in joints if x >= stop + 3), default=end)
        while start < first and _LEADS_ON.fullmatch(self.words[start].form):
            start += 1
        while end > stop and _DANGLES.fullmatch(self.words[end - 1].form):
            end -= 1
        return self[start:end]

    def with_next(self, first: int, stop: int) -> "Phrase":
        """These words and the few that they describe: "foreign" as "foreign tax bills"."""
        following = takewhile(lambda word: word.weight, self.words[stop : stop + _MOST_DESCRIBED])
        return self[first : stop + len(list(following))]

    def overlaps(self, other: "Phrase") -> bool:
        (start, end), (other_start, other_end) = self.range, other.range
        return self.passage == other.passage and start < other_end and other_start < end

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate([len(word.form) + 1 for word in self.words])]


def senses_of(parts: Iterable[Word | Phrase]) -> Senses:
    return frozenset().union(*[part.senses for part in parts])


def weight(words: Iterable[Word]) -> float:
    return sum(word.weight for word in words)


def among(words: Iterable[Word], senses: Senses) -> list[Word]:
    return [word for word in words if not senses.isdisjoint(word.senses)]


def beyond(words: Iterable[Word], senses: Senses) -> list[Word]:
    return [word for word in words if senses.isdisjoint(word.senses)]


def not_repeated(words: Iterable[Word], others: Iterable[Word]) -> list[Word]:
    """Stricter than `beyond`: a synonym is no repetition."""
    stems = {word.stem for word in others}
    return [word for word in words if word.stem not in stems]


def share(words: list[Word], senses: Senses) -> float:
    """How much of what the words say is said by these senses too: 1 if they say nothing."""
    total = weight(words)
    return weight(among(words, senses)) / total if total else 1
