"""A sentence beside the cited one, or one that governs it from afar, that narrows the rule."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.comparison import Comparison, Doubt, Sentence
from reviewer.support.english.phrases import Phrase, among, beyond, pattern, share, weight
from reviewer.support.english.qualifiers import CONTRAST, qualifiers
from spans.governing import Role

MOST_EXCEPTIONS = 2

_ELSEWHERE: dict[str, str] = {
    Role.lead_in: "in the lead-in",
    Role.footnote: "in a footnote",
    Role.reference: "in a clause that it refers to",
    Role.referrer: "in a clause that refers to it",
    Role.exception: "after the passage",
}
_BESIDE = {1: "in the next sentence", -1: "in the sentence before"}
_FOLLOWING = (Role.exception, Role.footnote)
_BACKGROUND = (Role.heading, Role.header_row, Role.definition)

_TURNS = pattern(
    r"^(?:\S+ ){0,6}however|^(?:but|yet|nevertheless|nonetheless|that said|even so|except(?! as))"
    r"|notwithstanding|^(?:\S+ ){0,4}(?:exceptions?|exemptions?)"
)
_OPINION = pattern(r"^(?:\S+ ){0,3}we (?:understand|know|recogni[sz]e|believe|hope|encourage)")
_WARNS = pattern(r"^(?:\S+ ){0,2}note (?:\S+ ){0,25}(?:not|only|unless|except|although)")
_EXCLUDES = pattern(
    r"not (?:apply|extend|cover|include|(?:be )?(?:available|eligible|entitled|covered))"
    r"|only appl(?:y|ies)|appl(?:y|ies) only|no (?:obligation|liability)|ineligible"
    r"|(?:is|are) (?:excluded|exempt)|^the only (?:\S+ ){1,6}not"
)
_OPENS_WITH_CASE = pattern(
    r"^(?:if|when|where|for(?! example| instance| more)"
    r"|in (?:\S+ ){0,3}(?:cases?|circumstances|situations|event))"
)
_LIMITS = pattern(
    r"only|limit(?:ed)?|up to|maximum|cap(?:ped)?|exceed|extend(?:ed)?|delay|reduced?|instead"
    r"|waived?|even if|(?:can|may|will) not|(?:more|less|longer) than"
)
_DEMANDS = pattern(r"must|shall|needs?|required?s?|ha(?:ve|s) to|please|subject to")
_FIRST = pattern(r"within|before|first|in advance|prior|beforehand|approv(?:al|e|ed)|consent")
_ONLY_IF = pattern(r"^(?:(?:but )?only|provided|(?:so|as) long as|depending)")
_POINTS_BACK = pattern(
    r"^(?:\S+ ){0,3}(?:this|these)(?! agreement| policy| section| terms)|^(?:that|it|they)"
    r"|(?<!as )such(?! as)|foregoing|the above|do(?:ing)? so"
)


class Tie(NamedTuple):
    """How a sentence hangs together with the rule. One that does not cannot narrow it."""

    rule: Sentence
    other: Sentence
    distance: int
    follows: bool
    points_back: bool
    shared: float  # The weight of the words that both have.


def nearby_exceptions(comparison: Comparison) -> Iterator[Doubt]:
    doubts = [
        max(own, key=lambda doubt: doubt.strength)
        for sentence in comparison.sentences
        if (tie := _tie(comparison, sentence)) and (own := list(_doubts(comparison, tie)))
    ]
    yield from sorted(doubts, key=lambda doubt: -doubt.strength)[:MOST_EXCEPTIONS]


def _tie(comparison: Comparison, other: Sentence) -> Tie | None:
    if other in (*comparison.focus, *comparison.lead_ins) or other.role in _BACKGROUND:
        return None
    rule = min(comparison.focus, key=lambda each: abs(each.position - other.position))
    distance = other.position - rule.position
    if other.is_cited and abs(distance) > 2:  # A long chunk runs on into other subjects.
        return None
    return Tie(
        rule,
        other,
        distance,
        follows=(distance == 1 and other.role not in _ELSEWHERE) or other.role in _FOLLOWING,
        points_back=(distance > 0 or other.role == Role.referrer) and other.has(_POINTS_BACK),
        shared=weight({word.stem: word for word in among(other.content, rule.senses)}.values()),
    )


def _doubts(comparison: Comparison, tie: Tie) -> Iterator[Doubt]:
    claim, given = comparison.claim, comparison.focus_senses
    drawn_on = weight(among(beyond(claim.content, given), tie.other.senses))
    if drawn_on >= 2 or share(beyond(tie.other.content, given), claim.senses) > 0.4:
        return
    admits = comparison.is_hedged or (claim.has(CONTRAST) and not tie.rule.has(CONTRAST))
    place = _ELSEWHERE.get(tie.other.role) or _BESIDE.get(tie.distance, "nearby")
    for strength, name, words in (*_as_a_whole(tie), *_by_its_qualifiers(tie)):
        detail = f"{name} {place}: {words.quoted}"
        strength *= 1.3 if comparison.widening else 1
        doubt = Doubt(min(strength, 0.9), "exception", detail, comparison.widening, words)
        yield doubt.scaled(0.4 if admits else 1)


def _as_a_whole(tie: Tie) -> Iterator[tuple[float, str, Phrase]]:
    rule, other, distance, follows, points_back, shared = tie
    restated = share([word for word in rule.content if not word.is_capitalised], other.senses)
    if other.has(_TURNS) and not other.has(_OPINION) and (distance > 0 or other.role in _ELSEWHERE):
        yield 0.2 + 0.6 * restated + 0.6 * follows, "An exception", other
    if other.has(_WARNS) and distance > 0:
        yield 0.25 + 0.1 * shared + 0.15 * points_back, "An exception", other
    if other.has(_EXCLUDES):
        yield 0.2 + 0.15 * shared + 0.25 * follows + 0.2 * points_back, "An exception", other
    if follows and other.has(_LIMITS) and (points_back or other.has(_OPENS_WITH_CASE)):
        # The same rule again, with another limit for one case.
        repeats_limit = any(rule.has(pattern(found[0])) for found, _, _ in other.matches(_LIMITS))
        units = {figure.unit for figure in rule.figures} & {x.unit for x in other.figures}
        is_parallel = repeats_limit or any(units)
        yield 0.35 + 0.5 * share(rule.content, other.senses) + 0.15 * is_parallel, "A limit", other
    if follows and other.has(_DEMANDS):  # Alone, too weak to show unless the claim says "any".
        is_prerequisite = points_back and other.has(_FIRST)
        yield min(0.2 + 0.1 * shared, 0.42) + 0.2 * is_prerequisite, "A condition", other


def _by_its_qualifiers(tie: Tie) -> Iterator[tuple[float, str, Phrase]]:
    """An "unless" elsewhere counts if the rest of its sentence says little but the same rule."""
    rule, other, _, follows, points_back, shared = tie
    if shared < 2 and not (follows and points_back):
        return
    for kind, phrase, _ in qualifiers(other):
        if kind == "exception" or (kind == "condition" and phrase.has(_ONLY_IF)):
            restated = min(
                share(rule.content, other.senses) * 1.5, share(other.outside(phrase), rule.senses)
            )
            strength = 0.6 * restated + 0.15 * follows + 0.15 * points_back
            yield strength, "An exception" if kind == "exception" else "A condition", phrase
