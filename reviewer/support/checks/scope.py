"""The claim covers more than the source does, or shuts out what the source leaves open."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt
from reviewer.support.english.phrases import among, beyond, pattern
from reviewer.support.english.qualifiers import UNIVERSAL

_PARTIAL = pattern(
    r"some(?! or all)|certain|(?<!at )(?<!the )most|many|sometimes|generally|usually|typically"
    r"|normally|often|occasionally"
)
_GENERAL = pattern(r"each|no|not|none|entire|whole|full|100 %")
_ONLY = pattern(r"(?<!not )only(?! if| when| after| once)|solely|exclusively")
_RESTRICTS = pattern(
    r"only|sole(?:ly)?|exclusive(?:ly)?|limit\S*|restrict\S*|except|unless|other than|not|no|just"
    r"|alone"
    r"|if|provided|up to|must|single"
)
# Adjectives that pick some out of many, where most merely describe.
_NARROWING = pattern(
    r"public|private|paid|unpaid|free|eligible|qualif(?:ied|ying)|authori[sz]ed|unauthori[sz]ed"
    r"|approved"
    r"|registered|licensed|material|serious|significant|substantial|excessive|repeated"
    r"|domestic|international|foreign|federal|government|(?:full|part) time|permanent|temporary"
    r"|unplanned|unused|official|valid|direct|gross|wil?lful|intentional|undisputed|documented"
    r"|economy|usa"
)


def different_scope(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    widening = claim.first(UNIVERSAL)
    if not comparison.is_hedged:
        for _, first, stop in rule.matches(_PARTIAL):
            partial = rule[first : stop + 2]
            if not claim.has(_PARTIAL) and (widening or among(partial.content, claim.senses)):
                detail = f"The source is narrower: {partial.quoted}"
                yield Doubt(0.85 if widening else 0.4, "scope", detail, widening, partial)
        yield from _dropped_adjectives(comparison)
    if widening and not any(x.has(UNIVERSAL) or x.has(_GENERAL) for x in comparison.focus):
        yield Doubt(0.4, "scope", f"The source does not say {widening.quoted}", widening)
    only = claim.first(_ONLY)
    if only and not any(x.has(_ONLY) for x in comparison.sentences):
        is_implied = any(x.has(_RESTRICTS) for x in comparison.focus) and not rule.has(_OPEN_ENDED)
        yield Doubt(
            0.3 if is_implied else 0.9, "scope", f"The source does not say {only.quoted}", only
        )


_OPEN_ENDED = pattern("including|such as|any|all")


def _dropped_adjectives(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    said = claim.senses | comparison.question.senses
    for _, first, stop in rule.matches(_NARROWING):
        adjective, noun = rule[first:stop], rule[stop : stop + 1]
        if beyond(adjective.words, said) != adjective.words or not noun.content:
            continue
        for at, word in enumerate(claim.words):
            has_own = at and beyond(claim[at - 1 : at].content, rule.senses)
            if word.weight and among([word], noun.senses) and not has_own:
                narrower = rule[first : stop + 1]
                detail = f"The source is narrower: {narrower.quoted}"
                yield Doubt(0.55, "scope", detail, claim[at : at + 1], narrower)
                break
