"""The claim denies what the source affirms, affirms what it denies, or uses the opposite word."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.comparison import Comparison, Doubt, contrast
from reviewer.support.english.phrases import Phrase, among, pattern, share, weight
from reviewer.support.english.vocabulary import OPPOSITES
from reviewer.support.english.words import Word

_FORBIDS = r"prohibit(?:s|ed)?|forbid(?:s|den)?|ban(?:s|ned)?|bar(?:s|red)|off limits"
_DENIES = pattern(
    r"(?<!or )(?<!but )not(?! only| limited| yet| (?:more|less|later|fewer) than| (?:to )?exceed)"
    r"|no(?! (?:more|less|later|fewer|longer|earlier) than| matter| \.| (?:\S+ )?(?:cost|charge))"
    r"|never|neither|nor|none|(?:nothing|nobody)(?! else| but)"
    rf"|{_FORBIDS}|unable|ineligible|unavailable"
    r"|exclude[sd]|exempt|refrain|non ?(?:refund|transferr?)able"
)
_DENIES_TWICE = pattern(
    rf"(?:not|no|nothing) (?:\S+ ){{0,5}}"
    rf"(?:{_FORBIDS}|stops?|prevents?|precludes?|restricts?|relieves?"
    r"|limit(?= the| any| your| either))"
)
# Words that deny without "not", and words that turn a denial round: "not unless" says "only if".
_IMPLIES_DENIAL = pattern(
    r"optional|voluntary|up to|free|avoid\S*|prevent\S*|lack\S*|fail\S*"
    r"|refus\S+|declin\S+|los[et]s?|forfeit\S*|outside|instead|rather than|regardless|non"
    r"|disclaim\S*|as (?:often|many|much|long)"
    r"|whenever|maximum|limit\S*|restrict\S*|un(?!used)\S+(?:ed|able)|remains?|retain\S*"
)
_TURNS = pattern("only (?:if|when|after|once|with)|unless|except|until|without|other than")
_SUPPOSES = pattern(
    r"^(?:even |only )?(?:if|when|where|unless|whether|until|because|which|while|except)"
)
# To be exempt from a rule is to be allowed.
_EXEMPTS = pattern(
    r"not (?:be )?(?:apply|include|affect|obligated|obliged|liable)|no (?:obligation|liability)"
)
_PERMITS = pattern("may(?! apply| include)|(?:free|allowed|permitted) to")
_OBJECT = r"(?: (?:an?|the|your|any|prior|written)){0,3} \w+"
_WITHOUT = pattern(rf"(?<!or )without{_OBJECT}")
_WITH = pattern(rf"(?:with|after|requires?|needs?){_OBJECT}")
_RELATIVE = pattern(r"(?:that|who|which|having)(?: \S+)?$")


class Denial(NamedTuple):
    word: Phrase
    clause: Phrase
    denied: list[Word]  # The first words that it bears on.


def reversals(comparison: Comparison) -> Iterator[Doubt]:
    for clause in comparison.claim.clauses:
        if clause.content:
            yield from _reversal(comparison, clause)
    yield from _waivers(comparison)
    yield from _opposites(comparison)


def _reversal(comparison: Comparison, clause: Phrase) -> Iterator[Doubt]:
    claim, sentence = comparison.claim, comparison.counterpart(clause)
    fit = {each: weight(among(clause.content, each.senses)) for each in sentence.clauses}
    given = max(fit, key=fit.__getitem__, default=None)
    if given is None or fit[given] < 1:
        return
    denying: Phrase
    affirming: Phrase
    lead_ins = comparison.lead_ins if sentence.is_cited else []
    if denial := _denial(clause):
        if any(each.has(_DENIES) for each in (sentence, *lead_ins)):
            return
        given = next((each for each in fit if among(denial.denied[-1:], each.senses)), given)
        denying, affirming = claim, sentence
        doubt = contrast(1, "negation", denial.word, given)
    else:
        last_words = [each.clauses[-1] for each in lead_ins if each.clauses]
        restated = [x for x in fit if fit[x] >= 1 and share(x.content, clause.senses) >= 0.6]
        denials = filter(None, map(_denial, (given, *restated, *last_words)))
        if not (denial := next(denials, None)):
            return
        denying, affirming = sentence, claim
        detail = f"The source denies what the claim affirms: {denial.clause.quoted}"
        doubt = Doubt(1, "negation", detail, clause, denial.clause)

    is_same_point = not denial.denied or among(denial.denied, affirming.senses)
    strength = (0.4 + 0.55 * share(clause.content, sentence.senses)) * (1 if is_same_point else 0.6)
    may_agree = (
        any(map(_denial, affirming.clauses))
        or (denying is sentence and denial.clause.has(_EXEMPTS) and clause.has(_PERMITS))
        or (denial.clause.has(_SUPPOSES) and affirming.has(_DENIES))
        or _implies_denial(affirming, denying)
        or (denying.has(_TURNS) and not affirming.has(_TURNS))
        or clause.has(_SUPPOSES) != given.has(_SUPPOSES)
    )
    yield doubt.scaled(strength * (0.45 if may_agree else 1))


def _denial(clause: Phrase) -> Denial | None:
    if clause.has(_DENIES_TWICE):
        return None
    for _, first, stop in clause.matches(_DENIES):
        if not clause[:first].has(_RELATIVE):
            following = clause[stop:].content
            denied = [word for word in following if word.weight == 1][:1] + following[:1]
            return Denial(clause[first:stop], clause, denied)
    return None


def _implies_denial(affirming: Phrase, denying: Phrase) -> bool:
    """A word that both use cannot be what stands for the denial."""
    used = {word.stem for word in denying.words}
    found = (*affirming.matches(_IMPLIES_DENIAL), *affirming.matches(_TURNS))
    return any(word.stem not in used for _, a, b in found for word in affirming.words[a:b])


def _waivers(comparison: Comparison) -> Iterator[Doubt]:
    """One side does without what the other asks for."""
    claim, rule = comparison.claim, comparison.focus[0]
    if claim.has(_DENIES) or rule.has(_DENIES) or claim.has(_WITHOUT) == rule.has(_WITHOUT):
        return
    claimed, given = (each.first(_WITHOUT) or each.first(_WITH) for each in (claim, rule))
    if claimed and given and among(claimed[1:].content, given[1:].senses):
        yield contrast(0.7, "negation", claimed, given)


def _opposites(comparison: Comparison) -> Iterator[Doubt]:
    claim, rule = comparison.claim, comparison.focus[0]
    if claim.has(_DENIES) != rule.has(_DENIES):
        return
    for at, word in enumerate(claim.words):
        if word.stem not in OPPOSITES or among([word], comparison.focus_senses):
            continue
        own, around = claim[at : at + 1], claim[max(at - 3, 0) : at + 5]
        for place, other in enumerate(rule.words):
            if (
                other.stem in OPPOSITES[word.stem]
                and not among([other], claim.senses)
                and among(around.content, rule[max(place - 2, 0) : place + 5].senses)
            ):
                yield contrast(0.7, "negation", own, rule.around(place, place + 1))
