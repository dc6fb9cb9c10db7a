"""Claims that fared alike, kept together: thousands of them come to a few dozen touches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from heapq import merge
from itertools import groupby, repeat
from typing import NamedTuple

from reviewer.review.revisions.reliance import (
    AnswerRow,
    Bases,
    Basis,
    Cited,
    Member,
    Place,
    Reliance,
    Vote,
)
from reviewer.review.revisions.touches import Effect, Sequel, Touch, Tracer, touch_of

# A case has no sequel. It comes after the claims that wait, and before those that are settled.
_TURNS = {sequel: at for at, sequel in enumerate(Sequel)} | {None: 1}

Evidence = tuple[tuple[Basis, Effect], ...]
Touched = tuple[Member, Touch]


class Touches:
    """Claims, each with its touch. Those that need someone come first, and among them approvals."""

    def __init__(self, cohorts: Iterable[tuple[Touch, list[Member]]] = ()) -> None:
        self.cohorts: dict[Touch, list[Member]] = defaultdict(list)
        for touch, members in cohorts:
            self.cohorts[touch] += members

    def __len__(self) -> int:
        return self.count(lambda touch: True)

    def __iter__(self) -> Iterator[Touched]:
        for _, equals in groupby(sorted(self.cohorts, key=_turn), _turn):
            yield from merge(*(zip(sorted(self.cohorts[x]), repeat(x)) for x in equals))

    def count(self, holds: Callable[[Touch], object]) -> int:
        return sum(len(members) for touch, members in self.cohorts.items() if holds(touch))

    def answers(self, holds: Callable[[Touch], object]) -> set[str]:
        chosen = (members for touch, members in self.cohorts.items() if holds(touch))
        return {answer_id for members in chosen for answer_id, _ in members}


class Situation(NamedTuple):
    """All that decides what a revision did to a claim."""

    answer: AnswerRow
    evidence: Evidence
    votes: tuple[Vote, ...]
    cases: tuple[Bases, ...]
    phase: Sequel

    @property
    def effects(self) -> dict[Basis, Effect]:
        effects: dict[Basis, Effect] = {}
        for basis, effect in self.evidence:
            effects[basis] = effect.join(effects.get(basis, effect))
        return effects

    @property
    def touch(self) -> Touch | None:
        if self.answer.was_retired:
            return None
        return touch_of(self.answer, self.effects, self.votes, self.phase)

    @property
    def stale_cases(self) -> list[Touch]:
        """Each by the first of its sets of passages that this very revision put out of date."""
        new = {basis: effect for basis, effect in self.effects.items() if effect.is_new}
        firsts = (next((new[x] for x in bases if x in new), None) for bases in self.cases)
        return [Touch(self.answer, effect, is_case=True) for effect in firsts if effect]

    @property
    def listed_as(self) -> Touch | None:
        own, cases = self.touch, self.stale_cases
        if not (own and own.sequel):
            return cases[-1] if cases else None
        if cases:  # An approval that is also a case keeps its sequel.
            return own._replace(is_case=True) if own.was_approved else cases[-1]
        return own


def sort_into_situations(
    reliance: Reliance,
    citations: Iterable[Cited],
    answers: Mapping[str, AnswerRow],
    tracer: Tracer,
    phase: Sequel,
    *,
    with_cases: bool,
) -> dict[Situation, list[Member]]:
    @cache
    def follow(passage: tuple[Basis, *Place]) -> tuple[Evidence, bool]:
        """Also whether votes matter. They do not for a claim that only cites what is unchanged."""
        basis, effect = passage[0], tracer.effect(*passage[1:])
        return ((basis, effect),), effect.is_outdated or basis is not None

    evidence: dict[Member, Evidence] = {}
    concerned = []
    for row in citations:
        member, (own, votes_matter) = row[:2], follow(row[2:])
        evidence[member] = evidence.get(member, ()) + own
        if votes_matter:
            concerned.append(member)

    votes = reliance.votes(concerned)
    cases = reliance.cases(votes) if with_cases else {}
    waiting = reliance.reopened(concerned) if phase == Sequel.RESTORED else set()
    found = defaultdict(list)
    for member, own in evidence.items():
        answer, claim = member
        now = Sequel.WAITING if claim in waiting else phase
        found[answers[answer], own, votes.get(claim, ()), cases.get(claim, ()), now].append(member)
    return {Situation._make(situation): members for situation, members in found.items()}


def _turn(touch: Touch) -> tuple[bool, int, bool]:
    return touch.effect.was_outdated, _TURNS[touch.sequel], not touch.was_approved
