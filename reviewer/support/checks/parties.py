"""The claim gives to one party what the source gives to another."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt, contrast
from reviewer.support.english.acts import Act, is_name, read_acts
from reviewer.support.english.phrases import Phrase, among, senses_of
from reviewer.support.english.vocabulary import PARTIES, stem, stems

# A document calls its author "we" and its reader "you"; an answer may call them these.
_AUTHORS = stems("company organization agency team provider employer party")
_READERS = stems("user customer employee staff worker member party client")
_PARTICULAR = {form for form in PARTIES if stem(form) not in _AUTHORS | _READERS}


def different_parties(comparison: Comparison) -> Iterator[Doubt]:
    yield from _other_subjects(comparison)
    yield from _stand_ins(comparison)


def _other_subjects(comparison: Comparison) -> Iterator[Doubt]:
    for act in read_acts(comparison.claim):
        given = [
            other
            for other in comparison.counterpart(act.deed).acts
            if among(act.verb, other.deed.senses) and other.is_passive == act.is_passive
        ]
        if given and not any(_may_be_same(act, other) for other in given):
            is_main_verb = among(act.verb, senses_of(given[0].deed.content[:3]))
            is_vague = act.is_passive or act.party.form == "you"
            strength = 0.8 if is_main_verb else 0.4 if is_vague else 0.55
            yield contrast(strength, "party", act.subject, given[0].statement)


def _may_be_same(claimed: Act, given: Act) -> bool:
    for one, other in ((claimed, given), (given, claimed)):
        is_named = is_name(other.statement, len(other.subject) - 1)
        if one.party.form == "we":
            return other.party.form == "we" or is_named or other.party.stem in _AUTHORS
        if one.party.form == "you":
            return not is_named and other.subject.words[0].form not in ("your", "our", "we")
    is_unnamed = stem("party") in (claimed.party.stem, given.party.stem)
    return is_unnamed or bool(among(claimed.subject.content, given.subject.senses))


def _stand_ins(comparison: Comparison) -> Iterator[Doubt]:
    """Each side has a party that the other lacks, after the same word: "ask HR", "ask payroll"."""
    claim, rule = comparison.claim, comparison.focus[0]
    said = comparison.focus_senses | comparison.question.senses
    for at in _parties(claim):
        if among([claim.words[at]], said):
            continue
        for place in _parties(rule):
            is_alike = is_name(claim, at) == is_name(rule, place)
            is_in_same_place = among(claim[:at].content[-1:], senses_of(rule[:place].content[-2:]))
            if is_alike and is_in_same_place and not among([rule.words[place]], claim.senses):
                given = rule[max(place - 3, 0) : place + 2]
                yield contrast(0.6, "party", claim[at : at + 1], given)


def _parties(sentence: Phrase) -> list[int]:
    return [
        at for at, x in enumerate(sentence.words) if x.form in _PARTICULAR or is_name(sentence, at)
    ]
