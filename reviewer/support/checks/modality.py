"""May against must: a choice told as a duty, a duty as a choice, a possibility as a certainty."""

from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.comparison import Comparison, Doubt, contrast
from reviewer.support.english.phrases import Phrase, among, pattern, senses_of, weight
from reviewer.support.english.qualifiers import UNIVERSAL

_DUTY = r"(?:required|obliged|obligated|mandatory|compulsory|(?:(?<=is )|(?<=not ))necessary)"
_FORCES = {
    "optional": (
        rf"(?:not|never|no) (?:be )?(?:{_DUTY}|need|have to|requires?|obligation|requirement)"
        r"|no (?!longer)(?:\S+ ){1,4}(?:required|needed|necessary)|need not"
        r"|(?:can )?optional(?:ly)?"
        r"|voluntary|up to (?:you|them)|(?:its|our|your|their) (?:sole |own )?discretion"
    ),
    "forbidden": (
        r"(?:may|can|must|shall|should|will) (?:not|never)|not (?:be )?(?:allowed|permitted)"
        r"|prohibited|forbidden|banned|barred"
    ),
    "advised": (
        r"should|ought to|encourage[sd]?|recommend(?:s|ed)?|suggest(?:s|ed)?|advises|advised to"
        r"|urges?|best practice"
    ),
    "must": (
        rf"must|shall(?! be entitled| have the right| prevent| limit)"
        rf"|(?<!as )(?<!if )(?<!when ){_DUTY}"
        r"|(?<!law )requires?"
        r"|ha(?:ve|s) to|(?<!a )(?<!the )needs?(?= to| an?| the| your)|agrees? to|undertakes?"
    ),
    "may": (
        r"may(?! \d)|can|might|could|(?:allowed|permitted|entitled|free|able|authori[sz]ed"
        r"|welcome) to"
        r"|(?:reserves?|ha(?:s|ve)|retains?) the (?:right|option)"
    ),
    "will": r"will(?! need| have to| be (?:required|able))|always|automatically|guarantee[sd]?",
}
_MODAL = pattern("|".join(f"(?P<{force}>{words})" for force, words in _FORCES.items()))
# By the force of the claim, then of the source.
_CLASHES = {
    ("must", "optional"): 1,
    ("must", "may"): 0.9,
    ("must", "advised"): 0.8,
    ("optional", "must"): 0.9,
    ("may", "must"): 0.6,
    ("advised", "must"): 0.65,
    ("will", "may"): 0.7,
    ("forbidden", "optional"): 0.7,
    ("optional", "forbidden"): 0.7,
}
_OPENS_STATEMENT = pattern("[;:]|if|unless|but|because|so|, (?:you|we|they|it|the)")
_RESTRICTS = pattern(
    "only|unless|until|provided|(?:so|as) long as|subject to|after|once|upon|with|if"
)
_PERMISSION = pattern(r"approv\S+|consent|permission|authori\S+|notice|first|be|have|wait|give")
_DISCRETION = pattern("may|might|could|reserves?")
_LEAVES_OPEN = pattern(r"\S+able|option\S*|possib\S+|allow\S*|lets?|right|open|potential\S*|fine")
_NEXT_MODAL = pattern("must|shall|may|can|should")
_ONLY = pattern("only|solely")
_REACH = 9


class Modal(NamedTuple):
    force: str
    word: Phrase
    statement: Phrase  # With its subject and its action.
    quotation: Phrase
    action: Phrase  # What it allows or demands.

    def has_verb_of(self, other: "Modal") -> bool:
        return bool(among(self.action.content[:1], senses_of(other.action.content[:3])))


def different_modality(comparison: Comparison) -> Iterator[Doubt]:
    claimed = _modals(comparison.claim)
    for modal in claimed:
        sentence = comparison.counterpart(modal.statement)
        given = _modals(sentence) or [x for lead in comparison.lead_ins for x in _modals(lead)]
        if given and not (modal.force == "may" and comparison.is_hedged):
            yield from _clash(modal, given, sentence)
    if not claimed:
        yield from _stated_flatly(comparison)


def _clash(modal: Modal, given: list[Modal], sentence: Phrase) -> Iterator[Doubt]:
    fit = [weight(among(modal.action.content, other.action.senses)) for other in given]
    closest = [other for other, own in zip(given, fit, strict=True) if own == max(fit)]
    strength = min(_CLASHES.get((modal.force, other.force), 0) for other in closest)
    if not strength:
        return
    other = closest[0]
    if modal.force == "will" and not other.word.has(_DISCRETION):  # "You can" says that it works.
        return
    if other.force != "optional" and not modal.has_verb_of(other):
        # "You may, with consent" is fairly told as "you need consent".
        is_fair = (
            other.force == "may" and sentence.has(_RESTRICTS) and modal.action.has(_PERMISSION)
        )
        # What must be done may be, so a "may" is at fault only with the very same verb.
        is_weaker = modal.force == "may"
        strength *= 0.35 if is_fair or is_weaker else 0.85 if max(fit) else 0.65
    if modal.force == "may" and (
        modal.statement.has(_ONLY) or other.statement.has(_ONLY)
    ):  # "May only" is a duty.
        strength *= 0.3
    if any(each.force == modal.force for each in given):
        strength *= 0.7
    yield contrast(strength, "modality", modal.word, other.quotation)


def _stated_flatly(comparison: Comparison) -> Iterator[Doubt]:
    claim, given = comparison.claim, _modals(comparison.focus[0])
    if claim.has(_LEAVES_OPEN) or any(modal.force != "may" for modal in given):
        return
    for modal in given:
        is_open = modal.word.has(_DISCRETION) and not modal.action.has(_ONLY)
        if is_open and among(modal.action.content[:1], claim.senses):
            widening = claim.first(UNIVERSAL)
            detail = f"The source says only that it may be so: {modal.quotation.quoted}"
            yield Doubt(0.7 if widening else 0.5, "modality", detail, widening, modal.quotation)


def _modals(sentence: Phrase) -> list[Modal]:
    modals = []
    for clause in sentence.split(_OPENS_STATEMENT):
        for found, first, stop in clause.matches(_MODAL):
            statement = clause[max(first - 3, 0) : stop + _REACH]
            action = clause[stop : stop + _REACH]
            action = action[: next((at for _, at, _ in action.matches(_NEXT_MODAL)), None)]
            if action.content or found[0] not in ("can", "may", "will"):  # "As soon as it can"
                action = action if action.content else statement
                quotation = clause.around(first, min(stop + 2, len(clause)))
                force, word = found.lastgroup or "", clause[first:stop]
                modals.append(Modal(force, word, statement, quotation, action))
    return modals
