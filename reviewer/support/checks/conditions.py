"""A condition, limit or exception in the cited sentence or its lead-in that the claim lacks."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt, Sentence
from reviewer.support.english.figures import read_figures
from reviewer.support.english.phrases import (
    Phrase,
    among,
    beyond,
    not_repeated,
    pattern,
    senses_of,
    share,
    weight,
)
from reviewer.support.english.qualifiers import CONTRAST, DUTY, Qualifier, qualifiers
from reviewer.support.english.words import Word

_STRENGTH = {"exception": 1, "condition": 0.9, "circumstance": 0.65, "limit": 0.6}
_NAMES = {"exception": "An exception", "limit": "A limit"}
_LONG_SENTENCE = 40  # Words. A longer one is full of "after" and "that is", to little effect.
_NEAR = 12

_COURTESY = pattern(
    r"^(?:if|when|where) (?:(?:you|they) (?:so )?(?:wish|want|like|choose|would like)(?: to)?$"
    r"|you have (?:any )?questions|applicable|necessary|needed|appropriate|requested$|asked$)"
    r"|^(?:(?:before|prior to) (?:or|and) after|in the case of)"
)
_RESTRICTIVE = pattern(r"not|no|never|neither|nor|prohibit\S*|forbid\S*|refrain|unlawful")
_ANOTHER_REQUIREMENT = pattern(r"(?:and|because|due to|for(?! which))(?= (?:\S+ ){2})")
_ANOTHER_STATEMENT = pattern(r";(?! provided| except| unless| but| however)")


def dropped_conditions(comparison: Comparison) -> Iterator[Doubt]:
    for sentence in (*comparison.focus, *comparison.lead_ins):
        statement = comparison.closest(sentence.split(_ANOTHER_STATEMENT)) or sentence
        outer = None
        for qualifier in qualifiers(statement):
            # What qualifies a condition matters less than the condition.
            is_inner = outer is not None and outer.overlaps(qualifier.phrase)
            outer = outer if is_inner else qualifier.phrase
            if doubt := _dropped(comparison, statement, qualifier):
                is_minor = is_inner or sentence is not comparison.focus[0]
                yield doubt.scaled(0.7 if is_minor else 1)
    yield from _dropped_bounds(comparison, comparison.focus[0])


def _dropped(comparison: Comparison, statement: Phrase, qualifier: Qualifier) -> Doubt | None:
    kind, phrase, body = qualifier
    if phrase.has(_COURTESY) or _is_restated(comparison, qualifier):
        return None
    # "May go without approval" loses nothing with its last words; "may not go without" does.
    if phrase.words[0].form == "without" and not statement.has(_RESTRICTIVE):
        return None
    rule = statement.outside(phrase)
    if kind == "condition" and (part := _missing_part(comparison, body, rule)):
        missing, strength = part, 0.65
    elif _is_missing(comparison, body, rule, 0.15 if qualifier.is_weak else 0.3):
        missing, strength = phrase, _STRENGTH[kind]
        if qualifier.is_weak:
            strength *= min(_LONG_SENTENCE / len(statement), 1)
        if phrase.words[0].form == "for":  # As often the topic as a restriction.
            strength *= 0.7
    else:
        return None
    if _is_far(comparison, statement, phrase):
        strength *= 0.45
    if _may_be_reworded(comparison, kind):
        strength *= 0.45
    if comparison.is_hedged:
        strength *= 0.3
    if comparison.widening:
        strength = min(strength * 1.3, 1)
    detail = f"{_NAMES.get(kind, 'A condition')} the claim does not mention: {missing.quoted}"
    return Doubt(strength, "condition", detail, comparison.widening, missing)


def _is_far(comparison: Comparison, statement: Phrase, qualifier: Phrase) -> bool:
    """In a long sentence, a qualifier that neither opens it nor is near belongs to another part."""
    place = statement.words.index(qualifier.words[0])
    if len(statement) <= _LONG_SENTENCE or place < _NEAR / 2:
        return False
    beside = statement[max(place - _NEAR, 0) : place + len(qualifier) + _NEAR].outside(qualifier)
    asserted = [word for word in comparison.claim.content if not word.is_capitalised]
    return weight(among(asserted, senses_of(beside))) < 1.5


def _is_missing(comparison: Comparison, condition: Phrase, rule: list[Word], enough: float) -> bool:
    """Judged by the words that the condition does not share with the rule that it narrows."""
    own = not_repeated(condition.content, rule)
    if weight(own) < 0.5:
        return False
    claimed = comparison.claim.senses
    # Without an "if" of its own, a claim may have one of the words by chance. If it also has
    # no words of its own, it cannot have put the rest in other words.
    if not comparison.qualifiers:
        if not beyond(comparison.claim.content, comparison.known):
            enough *= 2.2
        elif weight(among(own, claimed)) < 2:
            enough *= 1.75
    return share(own, claimed) < enough and share(own, comparison.said) < max(enough, 0.55)


def _is_restated(comparison: Comparison, qualifier: Qualifier) -> bool:
    """The claim has the qualifier's opening word and some of what follows, or has its figure."""
    _, phrase, body = qualifier
    opening = phrase.words[0].form
    if any(
        own.phrase.words[0].form == opening and share(own.body.content, body.senses) >= 0.5
        for own in comparison.qualifiers
        if qualifier.is_weak
    ):
        return True
    given = read_figures(body) if qualifier.is_weak else []
    return any(own.is_given_by(figure) for figure in given for own in comparison.figures)


def _missing_part(comparison: Comparison, body: Phrase, rule: list[Word]) -> Phrase | None:
    """One of several requirements, if the claim has another."""
    parts = [part for part in body.split(_ANOTHER_REQUIREMENT) if part.content]
    missing = [part for part in parts if _is_missing(comparison, part, rule, 0.3)]
    weighty = (part for part in missing if weight(part.content) > 1)
    return next(weighty, None) if len(missing) < len(parts) else None


def _may_be_reworded(comparison: Comparison, kind: str) -> bool:
    """Whether the claim qualifies itself in words that the source does not account for."""
    if kind == "exception":
        excepted = [own.body for own in comparison.qualifiers if own.kind == "exception"]
        are_others = excepted and all(share(x.content, comparison.senses) == 1 for x in excepted)
        return comparison.claim.has(CONTRAST) and not are_others
    return any(
        share(own.body.content, comparison.focus_senses) < 0.6 for own in comparison.qualifiers
    )


def _dropped_bounds(comparison: Comparison, rule: Sentence) -> Iterator[Doubt]:
    """A duty told without its deadline is still a duty; a right told without its cap misleads."""
    claim = comparison.claim
    if comparison.is_hedged:
        return
    binding = [own.phrase for own in qualifiers(rule) if own.kind == "condition"]
    clause = comparison.closest(rule.clauses) or rule
    if not (comparison.figures or claim.has(DUTY)):
        binding.append(clause)
    units = {figure.unit for figure in (*comparison.figures, *comparison.asked_figures)}
    for figure in rule.figures:
        is_mentioned = figure.unit in units or among(figure.phrase.content[-1:], claim.senses)
        if (
            figure.bound
            and not (figure.is_implied or is_mentioned)
            and any(map(figure.phrase.overlaps, binding))
        ):
            conditions = (each for each in binding if each.overlaps(figure.phrase))
            limit = min(conditions, key=len)
            if limit is clause or len(limit) > _LONG_SENTENCE / 2:
                limit = figure.in_context
            detail = f"A limit the claim does not mention: {limit.quoted}"
            yield Doubt(0.6, "condition", detail, comparison.widening, limit)
