"""The claim gives to one party what the source gives to another."""

from collections.abc import Iterator, Sequence

from reviewer.support.comparison import Comparison, Doubt, contrast
from reviewer.support.english.acts import Act, is_name, is_party, party_at, read_acts
from reviewer.support.english.phrases import Phrase, among, senses_of
from reviewer.support.english.vocabulary import stem, stems
from reviewer.support.english.words import Word

# A document calls its author "we" and its reader "you"; an answer may call them these.
_AUTHORS = stems("company organization agency team provider employer party")
_READERS = stems("user customer employee staff worker member party client")
# Those whom a reader deals with, and so is seldom called.
_OVERSEERS = stems(
    "supervisor manager hr payroll employer administrator admin owner director auditor regulator "
    "court tribunal government police committee board"
)
_RECEIVE = {"receiving", "recipient", "receiver", "disclosee"}
_DISCLOSE = {"disclosing", "discloser"}
_FEW = 3
_REACH = 7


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
        if given and not any(_may_be_same(comparison, act, other) for other in given):
            is_main_verb = among(act.verb, senses_of(given[0].deed.content[:3]))
            is_vague = act.is_passive or act.party.form == "you"
            strength = 0.8 if is_main_verb else 0.4 if is_vague else 0.55
            yield contrast(strength, "party", act.subject, given[0].statement)


def _may_be_same(comparison: Comparison, claimed: Act, given: Act) -> bool:
    is_stranger = not among([claimed.party], comparison.known)
    if is_stranger and claimed.party.stem in _OVERSEERS and given.party.form == "you":
        return False
    for one, other in ((claimed, given), (given, claimed)):
        if one.party.form == "we":
            return other.party.form == "we" or other.is_named or other.party.stem in _AUTHORS
        if one.party.form == "you":
            return not other.is_named and other.subject.words[0].form not in ("your", "our", "we")
    if not _can_be_told_apart(claimed.identity, given.identity):
        return True
    is_unnamed = stem("party") in (claimed.identity.stem, given.identity.stem)
    return is_unnamed or bool(among(claimed.description, senses_of(given.description)))


def _can_be_told_apart(one: Word, other: Word) -> bool:
    """Anyone can be the receiving party, except the one that discloses."""
    forms = {one.form, other.form}
    are_opposed = bool(forms & _RECEIVE and forms & _DISCLOSE)
    return are_opposed or forms.isdisjoint(("receiving", "disclosing"))


def _stand_ins(comparison: Comparison) -> Iterator[Doubt]:
    """Each side has a party that the other lacks, in the same place: "ask HR", "ask payroll"."""
    claim, rule = comparison.claim, comparison.focus[0]
    left_out = _parties_beyond(rule, [claim])
    if len(left_out) > _FEW:  # A list of parties is often told by a word for them all.
        return
    for at in _parties_beyond(claim, [*comparison.focus, comparison.question]):
        if left_out and claim.words[at].stem not in _AUTHORS | _READERS:
            strength, place = max((_likeness(comparison, at, x), x) for x in left_out)
            yield contrast(strength, "party", party_at(claim, at), rule.around(place, place + 1))


def _likeness(comparison: Comparison, at: int, place: int) -> float:
    """How surely the party `at` a word of the claim stands for that at a `place` in the rule."""
    claim, rule = comparison.claim, comparison.focus[0]
    word = claim.words[at]
    if word.form == "third" or not _can_be_told_apart(word, rule.words[place]):
        return 0
    is_alike = is_name(claim, at) == is_name(rule, place)
    if is_alike and among(claim[:at].content[-1:], senses_of(rule[:place].content[-2:])):
        return 0.6
    if comparison.is_chunk:  # The party may come from another of its sentences.
        return 0
    is_stranger = not among([word], comparison.known)
    following = senses_of(rule[place + 1 : place + _REACH].content[:2])
    if among(claim[at + 1 : at + _REACH].content[:2], following):
        return 0.55 if is_stranger or is_alike else 0.4
    return 0.5 if is_stranger and not is_name(claim, at) else 0


def _parties_beyond(sentence: Phrase, others: Sequence[Phrase]) -> list[int]:
    """Where the sentence has a party that the others have neither in full nor by its initials."""
    senses = senses_of(others)
    initials = "".join(x.form[0] for other in others for x in other.content if x.is_capitalised)
    return [
        at
        for at, word in enumerate(sentence.words)
        if word.weight
        and senses.isdisjoint(word.senses)
        and is_party(sentence, at)
        and not (word.is_capitalised and word.form in initials)
    ]
