"""A restriction with no "if" or "only" to mark it, such as an adjective, that the claim drops."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import (
    Phrase,
    among,
    beyond,
    not_repeated,
    pattern,
    share,
    weight,
)
from reviewer.support.english.qualifiers import CONTRAST, up_to_pause

# Adjectives that pick some out of many, where most merely describe.
_NARROWING = pattern(
    r"public(?! key| domain| holiday)|un(?!ited|limited|ifi)\w{2,}ed"
    r"|private|paid|unpaid|free|eligible|qualif(?:ied|ying)|authori[sz]ed|approved|permitted"
    r"|registered|licensed|material|serious|significant|substantial|excessive|repeated|domestic"
    r"|international|foreign|federal|government|usa|uk|eu|(?:full|part) time|permanent|temporary"
    r"|official|valid|gross|wil?lful|intentional|documented|economy|emergency|urgent|(?:fe)?male"
    r"|indirect|inactive|former|senior|junior|adult|dependent|commercial|residential"
    r"|disabled|married|retired|overdue|expired|interim|initial|original|certified|accredited"
)
_NARROWS_SUBJECT = pattern(  # "Staff in Leeds may"
    r"^(?:\w+ ){1,3}?(?P<modifier>(?:who|that|in|with|on|at|from|\w+(?:ing|ed)|given|made|sent)"
    r"(?: (?!this )\w+){1,10}?)"
    r"(?= (?:can|may|must|shall|will|are|is|get|receive) )"
)
_NARROWS_PERMISSION = pattern(  # "May park here on Fridays"
    r"(?:can|may|allowed|permitted|repaid|reimbursed|covered) (?:\w+ ){0,5}?"
    r"(?P<modifier>(?:for|on)(?: \w+){1,4})(?= \.$|$)"
)
# Each pattern ends with the words that open a restriction.
_RESTRICTIONS = (
    pattern(
        r"(?P<opens>due to|because of|as a result of|caused by|resulting from|on (?:the )?grounds"
        r"|for (?:failure|breach|violations?|cause|non)|outside(?! of)|(?:under|over) the age"
        r"|at (?:\w+ ){1,2}request)"
    ),
    # "Any fee that is overdue" is fewer fees, where "a fee that is small" only describes one.
    pattern(r"(?:any|all|those|every|each|no) (?:\w+ ){1,4}?(?P<opens>that|who|whose|which)(?! :)"),
    # A ban on doing it for one end, or with one kind of thing, is no ban on the rest.
    pattern(
        r"(?:may|must|shall|can) not (?!be )(?:(?!to )\w+ ){2,5}?(?P<opens>(?:in order )?to|for)"
        r"(?! an?y? | the | anyone | third | other)"
    ),
)
_RESERVATION = pattern(r"(?<=, )(?:but|(?:al)?though)(?= (?:\S+ ){1,5}(?:may|must|will|not) )")
_STRENGTH = 0.55


def dropped_modifiers(comparison: Comparison) -> Iterator[Doubt]:
    if comparison.is_hedged:
        return
    yield from _adjectives(comparison)
    for modifier in (*_of_subject_or_permission(comparison), *_restrictions(comparison)):
        if _is_dropped(comparison, modifier):
            yield narrower(_STRENGTH, comparison.widening, modifier)


def narrower(strength: float, claimed: Phrase | None, given: Phrase) -> Doubt:
    return Doubt(strength, "scope", f"The source is narrower: {given.quoted}", claimed, given)


def _adjectives(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    for _, first, stop in rule.matches(_NARROWING):
        noun = rule[stop : stop + 1]
        if among(rule[first:stop].words, comparison.said) or not noun.content:
            continue
        written = rule.source[slice(*rule[first:stop].range)]
        is_defined_term = first and written.istitle() and not written.isupper()
        if is_defined_term or _stands_alone(rule, noun, rule[first:stop]):
            continue
        for at, word in enumerate(claim.words):
            has_own_adjective = beyond(claim[max(at - 1, 0) : at].content, rule.senses)
            if word.weight and among([word], noun.senses) and not has_own_adjective:
                yield narrower(_STRENGTH, claim[at : at + 1], rule.with_next(first, stop))
                break


def _stands_alone(rule: Phrase, noun: Phrase, adjective: Phrase) -> bool:
    """Whether the rule also speaks of the noun without the adjective, as the claim then may."""
    places = (at for at, word in enumerate(rule.words) if word.stem == noun.words[0].stem)
    return any(adjective.plain not in rule[max(at - 3, 0) : at].plain for at in places)


def _of_subject_or_permission(comparison: Comparison) -> Iterator[Phrase]:
    rule = comparison.focus[0]
    for wanted, most_unexplained in ((_NARROWS_SUBJECT, 1), (_NARROWS_PERMISSION, 0)):
        for found, first, stop in rule.matches(wanted):
            start = stop - len(found["modifier"].split())
            has_head = share(rule[first:start].content, comparison.claim.senses) >= 0.5
            if has_head and comparison.unexplained <= most_unexplained:
                yield rule[start:stop]


def _restrictions(comparison: Comparison) -> Iterator[Phrase]:
    """Only where the claim has next to no words of its own that could stand for them."""
    claim, rule = comparison.claim, comparison.focus[0]
    if comparison.unexplained > 1 or comparison.is_chunk:
        return
    for wanted in _RESTRICTIONS:
        for found, _, stop in rule.matches(wanted):
            start = stop - len(found["opens"].split())
            if among(rule[:start].words[-3:], claim.senses):
                yield up_to_pause(rule, start, stop)
    if not claim.has(CONTRAST):
        yield from (up_to_pause(rule, first, stop) for _, first, stop in rule.matches(_RESERVATION))


def _is_dropped(comparison: Comparison, modifier: Phrase) -> bool:
    own = not_repeated(modifier.content, comparison.focus[0].outside(modifier))
    return weight(own) >= 1 and share(own, comparison.said) < 0.2
