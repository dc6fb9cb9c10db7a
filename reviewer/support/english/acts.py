"""Who does what in a sentence, as far as word order shows it."""

from typing import NamedTuple

from reviewer.support.english.phrases import AUXILIARY, Phrase, pattern
from reviewer.support.english.vocabulary import PARTIES, is_listed, stems
from reviewer.support.english.words import Word

_FOLLOWS_SUBJECT = pattern(rf"{AUXILIARY}|needs?|agrees?|reserves?|itself|alone")
_FOLLOWS_PARTY = pattern("must|shall|may|will|can|reserves|agrees")
_PASSIVE = pattern(
    r"^(?:\S+ )?(?:gets?|receives?)|^(?:\S+ ){0,2}(?:be|is|are|was|were|been) (?:not )?(?:\S+ly )?"
    r"(?!(?:required|allowed|permitted|entitled|obliged|expected|authori[sz]ed) )"
    r"\S+(?:ed|en|ld|id|nt)"
)
_PREPOSITION = pattern("of|to|in|on|at|by|for|from|with|through|via|under|or|which")
_DETERMINER = pattern("the|an?|your|our|its|their|each|any|every|only")
_OPENS_RELATIVE = pattern(r"(?:that|\w*thing|else)$")  # "Anything that you have sent"
_REPORTS = pattern(r"(?:recommend|suggest|ask|require|agree|ensure|expect)s? that")
_BEFORE_VERB = stems("able agree allow entitle free need require reserve right")
_LONGEST_SUBJECT = 3


class Act(NamedTuple):
    subject: Phrase
    deed: Phrase  # What follows, up to the next subject.
    statement: Phrase  # The subject and the first words of the deed.

    @property
    def party(self) -> Word:
        return self.subject.words[-1]

    @property
    def verb(self) -> list[Word]:
        return [word for word in self.deed.content if word.stem not in _BEFORE_VERB][:1]

    @property
    def is_passive(self) -> bool:
        return self.deed.has(_PASSIVE)


def read_acts(sentence: Phrase) -> list[Act]:
    places = [
        (first, at + 1)
        for at in range(len(sentence) - 1)
        if (first := _start_of_subject(sentence, at)) is not None
    ]
    ends = [*(first for first, _ in places[1:]), len(sentence)]
    return [
        Act(sentence[first:stop], sentence[stop:end], sentence[first : min(end, stop + 7)])
        for (first, stop), end in zip(places, ends, strict=False)
        if stop < end
    ]


def is_name(sentence: Phrase, at: int) -> bool:
    """Any word has a capital at the start of a sentence, so there the next word decides."""
    word = sentence.words[at]
    if not word.is_capitalised or word.weight < 1 or is_listed(word.form):
        return False
    has_inner_capital = not sentence.source[word.start + 1 : word.end].islower()
    return at > 0 or has_inner_capital or sentence[1:2].has(_FOLLOWS_PARTY)


def _start_of_subject(sentence: Phrase, at: int) -> int | None:
    """Where the subject begins that ends with this word, if it is one."""
    words = sentence.words
    word = words[at]
    if word.form == "we":
        return at
    if word.form == "you":
        before = sentence[max(at - 2, 0) : at]
        has_verb = _FOLLOWS_SUBJECT.fullmatch(words[at + 1].form)
        is_subject = before.has(_REPORTS) or (has_verb and not before.has(_OPENS_RELATIVE))
        return at if is_subject else None
    if not (word.form in PARTIES or is_name(sentence, at)):
        return None
    if not (_FOLLOWS_SUBJECT.fullmatch(words[at + 1].form) or _is_plain_verb(sentence, at + 1)):
        return None
    first = at
    while first and at - first < _LONGEST_SUBJECT and words[first - 1].weight:
        first -= 1
    if first and _DETERMINER.fullmatch(words[first - 1].form):
        first -= 1
    return None if first and _PREPOSITION.fullmatch(words[first - 1].form) else first


def _is_plain_verb(sentence: Phrase, at: int) -> bool:
    """A guess: "the vendor sends", but not "the vendor's products" or "return vendor keys"."""
    subject, word = sentence.words[at - 1 : at + 1]
    is_possessive = not {"'", "’"}.isdisjoint(sentence.source[subject.start : word.start])
    is_object = at > 2 and any(not x.is_capitalised for x in sentence[at - 2 : at - 1].content)
    looks_like_verb = bool(word.weight) and not word.is_capitalised and word.form.endswith("s")
    return looks_like_verb and not (is_possessive or is_object)
