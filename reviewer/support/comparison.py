"""A claim set beside its evidence: what every check starts from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reviewer.support.english.acts import Act, read_acts
from reviewer.support.english.figures import Figure, read_figures
from reviewer.support.english.phrases import (
    Phrase,
    among,
    beyond,
    pattern,
    senses_of,
    share,
    weight,
)
from reviewer.support.english.qualifiers import HEDGE, UNIVERSAL, Qualifier, qualifiers
from reviewer.support.english.vocabulary import Senses
from reviewer.support.result import CITED, SENTENCE, Finding, Passage
from spans.governing import Role
from spans.sentences import sentence_ranges

MOST_IN_FOCUS = 3
WORTH_SHOWING = 0.5

_NOT_ANY = pattern(r"not (?:\S+ ){0,6}any")


@dataclass(frozen=True, eq=False)
class Sentence(Phrase):
    role: str = CITED
    position: int = 0  # Among all the sentences of the evidence.

    @property
    def is_cited(self) -> bool:
        return self.role in (CITED, SENTENCE)

    @cached_property
    def figures(self) -> list[Figure]:
        return read_figures(self)

    @cached_property
    def acts(self) -> list[Act]:
        return read_acts(self)


class Doubt(NamedTuple):
    """What a check found. It becomes a finding if it is `WORTH_SHOWING`."""

    strength: float  # From 0 to 1.
    code: str
    detail: str
    in_claim: Phrase | None = None
    in_source: Phrase | None = None

    def scaled(self, factor: float) -> "Doubt":
        return self._replace(strength=self.strength * factor)

    def repeats(self, other: "Doubt") -> bool:
        if self.detail == other.detail:
            return True
        if self.in_source and other.in_source:
            return self.in_source.overlaps(other.in_source)
        return bool(self.in_claim and other.in_claim and self.in_claim.overlaps(other.in_claim))

    @property
    def finding(self) -> Finding:
        claimed, source = self.in_claim, self.in_source
        place = (source.passage, source.range) if source else (None, None)
        return Finding(self.code, self.detail, claimed.range if claimed else None, *place)


def contrast(strength: float, code: str, claimed: Phrase, given: Phrase) -> Doubt:
    detail = f"The claim says {claimed.quoted} where the source says {given.quoted}"
    return Doubt(strength, code, detail, claimed, given)


class Comparison:
    def __init__(self, claim: str, evidence: Sequence[Passage], question: str = "") -> None:
        self.claim = Phrase.read(claim, (0, len(claim)))
        self.question = Phrase.read(question, (0, len(question)))
        self.sentences = _sentences(evidence)
        self.cited = [sentence for sentence in self.sentences if sentence.is_cited]

    @cached_property
    def senses(self) -> Senses:
        """Everything that the evidence speaks of."""
        return senses_of(self.sentences)

    @cached_property
    def known(self) -> Senses:
        """An answer may also take words from the question."""
        return self.senses | self.question.senses

    @cached_property
    def said(self) -> Senses:
        """What the question says, the claim need not."""
        return self.claim.senses | self.question.senses

    @cached_property
    def unexplained(self) -> float:
        """The weight of the claim's own words, any of which may reword what it seems to drop."""
        return weight(beyond(self.claim.content, self.focus_senses | self.question.senses))

    @property
    def is_chunk(self) -> bool:
        return len(self.cited) > MOST_IN_FOCUS

    @cached_property
    def figures(self) -> list[Figure]:
        return read_figures(self.claim)

    @cached_property
    def asked_figures(self) -> list[Figure]:
        return read_figures(self.question)

    @cached_property
    def focus(self) -> list[Sentence]:
        """The few cited sentences that the claim rests on, the closest first."""
        chosen: list[Sentence] = []
        wanted = self.claim.content
        while len(chosen) < MOST_IN_FOCUS:
            gain = {each: weight(among(wanted, each.senses)) for each in self.cited}
            best = max(gain, key=gain.__getitem__)
            is_another_citation = all(each.passage != best.passage for each in chosen)
            if chosen and gain[best] < (1 if is_another_citation else 2):
                break
            chosen.append(best)
            wanted = beyond(wanted, best.senses)
        return chosen

    @cached_property
    def focus_senses(self) -> Senses:
        return senses_of(self.focus)

    @cached_property
    def is_hedged(self) -> bool:
        """Whether the claim admits to conditions, with a "some" or "usually" of its own."""
        given = {word.form for word in self.focus[0].words}
        hedges = {found[0] for found, _, _ in self.claim.matches(HEDGE)}
        return bool(hedges - (given - {"some"}))

    @cached_property
    def closeness(self) -> float:
        """How surely the claim restates the sentence in focus, which in a chunk is a guess."""
        if not self.is_chunk:
            return 1
        return min(share(self.claim.content, self.focus[0].senses) / 0.75, 1) ** 2

    @cached_property
    def qualifiers(self) -> list[Qualifier]:
        return list(qualifiers(self.claim))

    @cached_property
    def widening(self) -> Phrase | None:
        """An "any" or "always" in the claim that the source has no word for."""
        is_general = any(sentence.has(UNIVERSAL) for sentence in self.focus)
        word = self.claim.first(UNIVERSAL)
        if word is None or is_general or self.claim.has(_NOT_ANY):
            return None
        # "If you lose any receipt" widens nothing.
        return None if any(own.body.overlaps(word) for own in self.qualifiers) else word

    def closest(self, parts: Iterable[Phrase]) -> Phrase | None:
        content = self.claim.content
        return max(parts, key=lambda part: weight(among(content, part.senses)), default=None)

    @cached_property
    def lead_ins(self) -> list[Sentence]:
        """Those that the cited words complete, as "You may not:" is completed by its list."""
        return [x for x in self.sentences if x.role == Role.lead_in and x.plain.endswith(":")]

    def counterpart(self, clause: Phrase) -> Sentence:
        """The sentence that part of the claim restates: one in focus, unless another is nearer."""

        def nearness(sentence: Sentence) -> float:
            return weight(among(clause.content, sentence.senses)) + 1.4 * (sentence in self.focus)

        return max(self.sentences, key=nearness)


def _sentences(evidence: Sequence[Passage]) -> list[Sentence]:
    """Each sentence once: a part that is quoted gives way to its whole."""
    sentences: list[Sentence] = []
    seen: set[tuple[str, bool]] = set()
    for index, (text, role) in enumerate(evidence):
        beside = evidence[max(index - 1, 0) : index + 2] if role == CITED else ()
        wholes = [passage.text for passage in beside if passage.role == SENTENCE]
        for start, end in sentence_ranges(text):
            own = (text[start:end], role in (CITED, SENTENCE))
            if own in seen or any(own[0] in whole for whole in wholes):
                continue
            seen.add(own)
            if words := Phrase.read(text, (start, end)).words:
                sentences.append(Sentence(text, words, index, role, len(sentences)))
    return sentences
