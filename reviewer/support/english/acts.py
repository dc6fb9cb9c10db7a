"""Who does what in a sentence, as far as word order shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.english.phrases import AUXILIARY, Phrase, pattern
from reviewer.support.english.vocabulary import PARTIES, is_listed, stem, stems
from reviewer.support.english.words import Word

_FOLLOWS_SUBJECT = pattern(rf"{AUXILIARY}|needs?|agrees?|reserves?|itself|alone")
_FOLLOWS_PARTY = pattern("must|shall|may|will|can|reserves|agrees")
_PASSIVE = pattern(
    r"^(?:\S+ )?(?:gets?|receives?)|^(?:\S+ ){0,2}(?:be|is|are|was|were|been) (?:not )?(?:\S+ly )?"
    r"(?!(?:required|allowed|permitted|entitled|obliged|expected|authori[sz]ed) )"
    r"\S+(?:ed|en|ld|id|nt)"
)
_DONE_BY = pattern(
    r"(?:be|is|are|been) (?:\S+ly )?\w+(?:ed|en|ld|id|nt|ade|one)"
    r"(?: (?:,|and|or|as such|\w+(?:ly|ed))){0,7} (?P<by>by(?: the| an?| your| our| its| their)?)"
)
_ADVERB = pattern("still|also|then|first|now|hereby|always|further")
_PREPOSITION = pattern("of|to|in|on|at|by|for|from|with|through|via|under|or|which")
_DETERMINER = pattern("the|an?|your|our|its|their|each|any|every|only")
_OPENS_RELATIVE = pattern(r"(?:that|\w*thing|else)$")  # "Anything that you have sent"
_REPORTS = pattern(r"(?:recommend|suggest|ask|require|agree|ensure|expect)s? that")
_BEFORE_VERB = stems("able agree allow entitle free need require reserve right")
_PARTY = stem("party")
_WHICH_PARTY = ("third", "receiving", "disclosing")
_LONGEST_SUBJECT = 3


class Act(NamedTuple):
    subject: Phrase
    deed: Phrase  # What follows, up to the next subject.
    statement: Phrase  # The subject and the first words of the deed, to quote.
    is_named: bool

    @property
    def party(self) -> Word:
        return self.subject.words[-1]

    @property
    def identity(self) -> Word:
        """What tells this party from others: of "the receiving party", "receiving"."""
        return next((x for x in self.subject.words if x.form in _WHICH_PARTY), self.party)

    @property
    def description(self) -> list[Word]:
        return [word for word in self.subject.content if word.stem != _PARTY]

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
    active = [
        _act(sentence, first, stop, sentence[stop:end])
        for (first, stop), end in zip(places, ends, strict=False)
        if stop < end
    ]
    return [*active, *_with_agents(sentence)]


def is_party(sentence: Phrase, at: int) -> bool:
    form = sentence.words[at].form
    if form in _WHICH_PARTY:
        return sentence[at + 1 : at + 2].plain in ("party", "parties")
    return form in PARTIES or is_name(sentence, at)


def party_at(sentence: Phrase, at: int) -> Phrase:
    """With the rest of its name: "third party", "Deputy Secretary"."""
    first, stop, words = at, at + 1 + (sentence.words[at].form in _WHICH_PARTY), sentence.words
    if words[at].is_capitalised:
        while first and words[first - 1].is_capitalised and words[first - 1].weight:
            first -= 1
        while stop < len(words) and words[stop].is_capitalised and words[stop].weight:
            stop += 1
    return sentence[first:stop]


def is_name(sentence: Phrase, at: int) -> bool:
    """Any word has a capital at the start of a sentence, so there the next word decides."""
    word = sentence.words[at]
    if not word.is_capitalised or word.weight < 1 or is_listed(word.form):
        return False
    has_inner_capital = not sentence.source[word.start + 1 : word.end].islower()
    return at > 0 or has_inner_capital or sentence[1:2].has(_FOLLOWS_PARTY)


def _act(sentence: Phrase, first: int, stop: int, deed: Phrase) -> Act:
    statement = sentence.around(first, min(stop + 2, len(sentence)))
    is_plural = stop == 1 and sentence.words[0].form.endswith("s")  # "Guests may"
    return Act(sentence[first:stop], deed, statement, is_name(sentence, stop - 1) and not is_plural)


def _with_agents(sentence: Phrase) -> Iterator[Act]:
    """In "is checked and signed by the clerk", the clerk checks and signs."""
    for found, first, stop in sentence.matches(_DONE_BY):
        end = stop
        while end < len(sentence) and end - stop <= _LONGEST_SUBJECT and sentence.words[end].weight:
            end += 1
        if parties := [at for at in range(stop, end) if is_party(sentence, at)]:
            by = stop - len(found["by"].split())
            act = _act(sentence, by + 1, parties[-1] + 1, sentence[first + 1 : by])
            yield act._replace(statement=sentence.around(first, parties[-1] + 1))


def _start_of_subject(sentence: Phrase, at: int) -> int | None:
    """Where the subject begins that ends with this word, if it is one."""
    words = sentence.words
    word = words[at]
    if word.form == "we":
        return at
    if word.form == "you":
        before = sentence[max(at - 2, 0) : at]
        has_verb = _has_auxiliary(sentence, at + 1)
        is_subject = before.has(_REPORTS) or (has_verb and not before.has(_OPENS_RELATIVE))
        return at if is_subject else None
    if not (word.form in PARTIES or is_name(sentence, at)):
        return None
    if not (_has_auxiliary(sentence, at + 1) or _is_plain_verb(sentence, at + 1)):
        return None
    if word.is_capitalised and at > 1 and _ends_in_s(words[at - 1]):
        return None  # "The rights Acme needs"
    first = at
    while first and at - first < _LONGEST_SUBJECT and words[first - 1].weight:
        first -= 1
    if first and _DETERMINER.fullmatch(words[first - 1].form):
        first -= 1
    return None if first and _PREPOSITION.fullmatch(words[first - 1].form) else first


def _ends_in_s(word: Word) -> bool:
    """A plural noun or a verb in the present."""
    return bool(word.weight) and not word.is_capitalised and word.form.endswith("s")


def _has_auxiliary(sentence: Phrase, at: int) -> bool:
    forms = (word.form for word in sentence.words[at : at + 2] if not _ADVERB.fullmatch(word.form))
    return bool(_FOLLOWS_SUBJECT.fullmatch(next(forms, "")))


def _is_plain_verb(sentence: Phrase, at: int) -> bool:
    """A guess: "the vendor sends", but not "the vendor's products" or "return vendor keys"."""
    subject, word = sentence.words[at - 1 : at + 1]
    is_possessive = not {"'", "’"}.isdisjoint(sentence.source[subject.start : word.start])
    before = sentence[max(at - 2, 0) : at - 1]
    is_object = any(not x.is_capitalised or x.form.endswith("ing") for x in before.content)
    if before.plain == "the" and subject.form not in PARTIES:  # "The Acme products"
        return False
    return _ends_in_s(word) and not (is_possessive or is_object or _has_auxiliary(sentence, at + 1))
