"""Words with no subject matter still say when, who, how firmly and on what terms."""

import re

from evalset.runs.judging.wording import Wording
from reviewer.support.english.phrases import pattern
from reviewer.support.english.vocabulary import PARTIES

# Any other small word that only one of two statements has may be what the rule turns on.
_HARMLESS = pattern(
    r"[^\w?]+|an?|the|any|all|every|am|is|are|be|been|being|do|does|have|has|will|you|your|there"
    r"|that|which|who|of|to|for|from|by|with|within|in|on|at|into|per|than|then|yes|please"
    # These are compared by what they mean, here or as pivots and denials.
    r"|can|may|must|shall|should|if|when|where|not|no|never|without|unless|except|before|after"
    r"|above|over|more|below|under|less|least|most|up"
)
_IF = pattern("if|when|where|provided")
_TERMS = pattern(r"(?:if|when|where|provided|unless|before|after|once|until)(?: [^\s,;]+)+")
_MAY = pattern("can|may")
_CANNOT = pattern("can not")
_LEAVE = pattern(r"can|may|allow\S*|permit\S*|entitled|able|eligible|prohibit\S*|forbid\S*|banned")
_MUST = pattern(r"must|shall|need\S*|requir\S*|ha(?:ve|s) to")
_SHOULD = pattern("should")
_YOU = pattern("^you|, you")
# Each bears on the word after it: "most staff get bonuses" is not "staff get most bonuses".
_SCOPES = [
    pattern(x) for x in ("non", "only", "all|every|each(?! \\.)", "(?<!at )most|some|many|few")
]
_NOT_ALL = pattern("not (?:all|every|that)")


def shifts(said: Wording, right: Wording) -> bool:
    """It has "were" for "are", "they" for "you", "and" for "if", or "may" for "should"."""
    return (
        not all(map(_HARMLESS.fullmatch, _small_words(said) ^ _small_words(right)))
        or said.phrase.has(_NOT_ALL) != right.phrase.has(_NOT_ALL)
        or any(_after(each, said) != _after(each, right) for each in _SCOPES)
        or _takes_a_role(said, right)
        or _moves_terms(said, right)
        or _changes_force(said, right)
    )


def is_apt_reply(word: str, right: Wording, question: Wording) -> bool:
    """Whether "Yes" or "No" goes with the right statement."""
    if right.reply:
        return word == right.reply
    return not question.denials and word == ("no" if right.denials else "yes")


def _takes_a_role(said: Wording, right: Wording) -> bool:
    """It says "you must" for "supervisors must"."""
    is_for_others = any(word.form in PARTIES for word in right.content[:2])
    return is_for_others and "you" in said.tokens and "you" not in right.tokens


def _moves_terms(said: Wording, right: Wording) -> bool:
    """What was the condition is now the consequence, or only one of them has a condition."""
    own, its = _terms(said), _terms(right)
    if not (own and its):
        # "Fares below $500" is as good as "if the fare is below $500".
        return said.phrase.has(_IF) != right.phrase.has(_IF) and not right.figures
    return bool((own ^ its) & _stems(said) & _stems(right))


def _changes_force(said: Wording, right: Wording) -> bool:
    own, its = said.phrase, right.phrase
    if its.has(_SHOULD):
        return any(own.has(each) and not its.has(each) for each in (_MAY, _MUST))
    if own.has(_SHOULD):  # That only restates an order, such as "Report it."
        return _after(_SHOULD, said) != {word.stem for word in its.words[:1]}
    if its.has(_LEAVE) and not right.denials and not own.has(_LEAVE):
        return True
    is_amount = any(figure.unit for figure in said.figures)  # "You have 30 days."
    if its.has(_MUST) and own.has(_YOU) and not (own.has(_MUST) or is_amount):
        return True
    return own.has(_MAY) and not its.has(_LEAVE) and not own.has(_CANNOT)


def _small_words(text: Wording) -> set[str]:
    """Inside a sentence, "it" and "they" only stand for something that it names."""
    small = (word for word in text.prose.words if not word.weight)
    return {
        x.form for x in small if x.form not in ("it", "they") or x.is_capitalised or not x.start
    }


def _stems(text: Wording) -> set[str]:
    return {word.stem for word in text.phrase.content}


def _terms(text: Wording) -> set[str]:
    clauses = (text.phrase[first:stop] for _, first, stop in text.phrase.matches(_TERMS))
    return {word.stem for clause in clauses for word in clause.content}


def _after(wanted: re.Pattern[str], text: Wording) -> set[str]:
    rests = (text.phrase[stop:] for _, _, stop in text.phrase.matches(wanted))
    words = (word for rest in rests for word in rest.content[:1])
    return {word.stem if word in text.content else "a figure" for word in words}
