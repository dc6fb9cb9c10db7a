"""The claim gives to one party what the source gives to another."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import AUXILIARY, Phrase, among, pattern
from reviewer.support.english.vocabulary import PARTIES, is_listed, stem
from reviewer.support.english.words import Word

_VERB = pattern(rf"{AUXILIARY}|needs?|agrees?|reserves?|itself|alone")
_PASSIVE = pattern(
    r"^(?:\S+ )?(?:gets?|receives?)|^(?:\S+ ){0,2}(?:be|is|are|was|were|been) (?:not )?(?:\S+ly )?"
    r"(?!(?:required|allowed|permitted|entitled|obliged|expected|authori[sz]ed) )\S+(?:ed|en|ld"
    r"|id|nt)"
)
_PREPOSITIONS = {
    "of",
    "to",
    "in",
    "on",
    "at",
    "by",
    "for",
    "from",
    "with",
    "through",
    "via",
    "under",
    "or",
}
_BEFORE_NOUN = {"the", "a", "an", "your", "our", "its", "their", "each", "any", "every", "only"}
_BEFORE_VERB = set(
    map(stem, ("able", "agree", "allow", "entitle", "free", "need", "require", "reserve", "right"))
)
_LONGEST_SUBJECT = 3
_AUTHORS = set(
    map(stem, ("company", "organization", "agency", "team", "provider", "employer", "party"))
)


class Act(NamedTuple):
    party: Word
    subject: Phrase
    deed: Phrase
    statement: Phrase


def different_parties(comparison: Comparison) -> Iterator[Doubt]:
    for act in _acts(comparison.claim):
        verb = [word for word in act.deed.content if word.stem not in _BEFORE_VERB][:1]
        given = [
            other
            for other in _acts(comparison.counterpart(act.deed))
            if among(verb, other.deed.senses) and other.deed.has(_PASSIVE) == act.deed.has(_PASSIVE)
        ]
        if given and not any(_may_be_same(act, other) for other in given):
            other = given[0]
            is_main_verb = any(among(verb, word.senses) for word in other.deed.content[:3])
            strength = (
                0.4
                if act.deed.has(_PASSIVE) and not is_main_verb
                else 0.8
                if is_main_verb
                else 0.55
            )
            detail = (
                f"The claim says {act.subject.quoted} where the source says {other.subject.quoted}"
            )
            yield Doubt(strength, "party", detail, act.subject, other.statement)


def _acts(sentence: Phrase) -> list[Act]:
    """Each party that is the subject of a verb, with what follows until the next."""
    places = [
        (first, at)
        for at in range(len(sentence) - 1)
        if (first := _start_of_subject(sentence, at)) is not None
    ]
    stops = [*(first for first, _ in places[1:]), len(sentence)]
    return [
        Act(
            party=sentence.words[at],
            subject=sentence[first : at + 1],
            deed=sentence[at + 1 : stop],
            statement=sentence[first : max(min(stop, at + 8), at + 1)],
        )
        for (first, at), stop in zip(places, stops, strict=False)
    ]


def _start_of_subject(sentence: Phrase, at: int) -> int | None:
    words = sentence.words
    word = words[at]
    if word.form == "we":
        return at
    if not (word.form == "you" or word.stem in PARTIES or _is_name(sentence, word)):
        return None
    if not (_VERB.fullmatch(words[at + 1].form) or _is_plain_verb(sentence, at + 1)):
        return None
    if word.form == "you":  # Not in "anything that you send".
        return None if at and (words[at - 1].form == "that" or words[at - 1].weight) else at
    first = at
    while first and at - first < _LONGEST_SUBJECT and words[first - 1].weight:
        first -= 1
    if first and words[first - 1].form in _BEFORE_NOUN:
        first -= 1
    follows_preposition = first and words[first - 1].form in _PREPOSITIONS
    return None if follows_preposition else first


def _is_plain_verb(sentence: Phrase, at: int) -> bool:
    """A guess: "the vendor sends", but not "the vendor's products"."""
    subject, word = sentence.words[at - 1 : at + 1]
    is_possessive = not {"'", "’"}.isdisjoint(sentence.source[subject.start : word.start])
    looks_like_verb = bool(word.weight) and not word.is_capitalised and word.form.endswith("s")
    return looks_like_verb and not is_possessive


def _is_name(sentence: Phrase, word: Word) -> bool:
    """Any word has a capital at the start of a sentence, so there the next word decides."""
    if not word.is_capitalised or word.weight < 1 or is_listed(word.form):
        return False
    has_inner_capital = not sentence.source[word.start + 1 : word.end].islower()
    return has_inner_capital or word is not sentence.words[0] or sentence[1:2].has(_BINDS)


_BINDS = pattern("must|shall|may|will|can|reserves|agrees")


def _may_be_same(claimed: Act, given: Act) -> bool:
    """A document calls its author "we" and its reader "you"; an answer may name either."""
    for one, other in ((claimed, given), (given, claimed)):
        is_named = _is_name(other.statement, other.party) and other.party.stem not in PARTIES
        if one.party.form == "we":
            return other.party.form == "we" or is_named or other.party.stem in _AUTHORS
        if one.party.form == "you":
            return not is_named and other.subject.words[0].form not in ("your", "our", "we")
    is_unnamed = stem("party") in (claimed.party.stem, given.party.stem)
    return is_unnamed or bool(among(claimed.subject.content, given.subject.senses))
