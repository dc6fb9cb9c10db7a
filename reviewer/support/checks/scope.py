"""The claim covers more than the source does, or shuts out what the source leaves open."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import Phrase, among, beyond, pattern, share, weight
from reviewer.support.english.qualifiers import UNIVERSAL

_PARTIAL = pattern(
    r"some(?! or all)|certain|(?<!at )(?<!the )most|many|sometimes|generally|usually|typically"
    r"|normally|often|occasionally"
)
_GENERAL = pattern(r"each|no|not|none|entire|whole|full|100 %")
_MAY_BE_PLAIN = pattern("every|whenever|wherever|whatever")  # Often just "each" or "when".
_ONLY = pattern(r"(?<!not )only(?! if| when| after| once)|solely|exclusively")
_RESTRICTS = pattern(
    r"only|sole|exclusive|limit\S*|restrict\S*|except|unless|other than|not|no|just|alone|if"
    r"|provided|up to|must|single"
)
_OPEN_ENDED = pattern("including|such as|any|all")
# Adjectives that pick some out of many, where most merely describe.
_NARROWING = pattern(
    r"public(?! key| domain| holiday)"
    r"|private|paid|unpaid|free|eligible|qualif(?:ied|ying)|(?:un)?authori[sz]ed|approved"
    r"|registered|licensed|material|serious|significant|substantial|excessive|repeated|domestic"
    r"|international|foreign|federal|government|usa|(?:full|part) time|permanent|temporary"
    r"|unplanned|official|valid|gross|wil?lful|intentional|undisputed|documented|economy"
)
_NARROWS_SUBJECT = pattern(  # "Staff in Leeds may"
    r"^(?:\w+ ){1,3}?(?P<modifier>(?:who|that|in|with|on|at|from|\w+ing|\w+ed)"
    r"(?: (?!this )\w+){1,10}?)"
    r"(?= (?:can|may|must|shall|will|are|is|get|receive) )"
)
_NARROWS_PERMISSION = pattern(  # "May park here on Fridays"
    r"(?:can|may|allowed|permitted|repaid|reimbursed|covered) (?:\w+ ){0,5}?"
    r"(?P<modifier>(?:for|on)(?: \w+){1,4})(?= \.$|$)"
)


def different_scope(comparison: Comparison) -> Iterator[Doubt]:
    if not comparison.is_hedged:
        yield from _some_told_as_all(comparison)
        yield from _dropped_adjectives(comparison)
        yield from _dropped_modifiers(comparison)
    yield from _added_words(comparison)


def _some_told_as_all(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    if (universal := claim.first(UNIVERSAL)) and not claim.has(_PARTIAL):
        for _, first, stop in rule.matches(_PARTIAL):
            yield _narrower(0.85, universal, rule[first : stop + 2])


def _dropped_adjectives(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    said = claim.senses | comparison.question.senses
    for _, first, stop in rule.matches(_NARROWING):
        noun = rule[stop : stop + 1]
        if among(rule[first:stop].words, said) or not noun.content:
            continue
        for at, word in enumerate(claim.words):
            has_own_adjective = beyond(claim[max(at - 1, 0) : at].content, rule.senses)
            if word.weight and among([word], noun.senses) and not has_own_adjective:
                yield _narrower(0.55, claim[at : at + 1], rule[first : stop + 1])
                break


def _dropped_modifiers(comparison: Comparison) -> Iterator[Doubt]:
    """Only where the claim has next to no words of its own that could stand for them."""
    claim, rule = comparison.claim, comparison.focus[0]
    unexplained = weight(beyond(claim.content, comparison.focus_senses))
    said = claim.senses | comparison.question.senses
    for wanted, most in ((_NARROWS_SUBJECT, 1), (_NARROWS_PERMISSION, 0)):
        for found, first, stop in rule.matches(wanted):
            start = stop - len(found["modifier"].split())
            head, modifier = rule[first:start], rule[start:stop]
            is_dropped = share(modifier.content, said) < 0.2 and weight(modifier.content) >= 1
            if unexplained <= most and is_dropped and share(head.content, claim.senses) >= 0.5:
                yield _narrower(0.55, comparison.widening, modifier)


def _added_words(comparison: Comparison) -> Iterator[Doubt]:
    focus = comparison.focus
    if (widening := comparison.widening) and not any(each.has(_GENERAL) for each in focus):
        yield _unsaid(0.4 if widening.has(_MAY_BE_PLAIN) else 0.5, widening)
    only = comparison.claim.first(_ONLY)
    if only and not any(sentence.has(_ONLY) for sentence in comparison.sentences):
        is_implied = any(each.has(_RESTRICTS) for each in focus) and not focus[0].has(_OPEN_ENDED)
        yield _unsaid(0.3 if is_implied else 0.9, only)


def _narrower(strength: float, claimed: Phrase | None, given: Phrase) -> Doubt:
    return Doubt(strength, "scope", f"The source is narrower: {given.quoted}", claimed, given)


def _unsaid(strength: float, word: Phrase) -> Doubt:
    return Doubt(strength, "scope", f"The source does not say {word.quoted}", word)
