"""A revision's changes, with the claims and cases that each touches, as one person may see it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from reviewer.accounts.actors import Actor, Permission, may
from reviewer.review.revisions.cohorts import Situation, Touches, sort_into_situations
from reviewer.review.revisions.reliance import Member, Reliance, countable_answers
from reviewer.review.revisions.revision import Revision
from reviewer.review.revisions.touches import FATES, Sequel, Touch, Tracer
from spans.comparison import Alignment
from spans.freshness import Freshness
from spans.models import Version


@dataclass(frozen=True)
class Figures:
    claims: int
    fates: dict[Freshness, int]
    already_outdated: int  # By an earlier revision. They are in none of the other counts.
    approvals_undone: int
    answers: int  # With a claim that this revision put out of date.
    sequels: dict[Sequel, int]
    cases: int | None

    @property
    def waiting(self) -> int:
        return self.sequels[Sequel.WAITING]


@dataclass(frozen=True)
class Impact:
    revision: Revision
    sides: tuple[Version, Version] | None
    alignment: Alignment
    situations: Mapping[Situation, list[Member]] | None = None  # None if given no counts.
    counts_cases: bool = False
    shows_claims: bool = False

    @cached_property
    def touched(self) -> Touches:
        return self._by(lambda situation: [situation.listed_as])

    @cached_property
    def by_change(self) -> dict[int, Touches]:
        """The change that touches most comes first."""
        # What was out of date already has a cause on show only if the text goes further back.
        goes_back = self.sides is not None and self.sides[0] != self.revision.before
        found = defaultdict(list)
        for touch, members in self.touched.cohorts.items():
            for at in touch.effect.changes if goes_back or touch.effect.is_new else ():
                found[at].append((touch, members))
        touches = {at: Touches(cohorts) for at, cohorts in found.items()}
        return dict(sorted(touches.items(), key=lambda pair: (-len(pair[1]), pair[0])))

    @cached_property
    def paused(self) -> set[str]:
        """The answers that still wait for a review because of it."""
        return self._claims.answers(lambda x: x.effect.is_new and x.sequel is Sequel.WAITING)

    @cached_property
    def figures(self) -> Figures | None:
        if self.situations is None:
            return None
        claims, fates, sequels = self._claims, dict.fromkeys(FATES, 0), dict.fromkeys(Sequel, 0)
        for touch, members in claims.cohorts.items():
            if touch.effect.is_new or not touch.effect.is_outdated:
                fates[touch.effect.fate] += len(members)
            if touch.effect.is_new and touch.sequel:
                sequels[touch.sequel] += len(members)
        return Figures(
            claims=len(claims),
            fates=fates,
            already_outdated=len(claims) - sum(fates.values()),
            approvals_undone=claims.count(lambda x: x.effect.is_new and x.was_approved),
            answers=len(claims.answers(lambda x: x.effect.is_new)),
            sequels=sequels,
            cases=len(self._by(lambda x: x.stale_cases)) if self.counts_cases else None,
        )

    @cached_property
    def _claims(self) -> Touches:
        return self._by(lambda situation: [situation.touch])

    def _by(self, touches_of: Callable[[Situation], Iterable[Touch | None]]) -> Touches:
        situations = (self.situations or {}).items()
        return Touches((x, members) for each, members in situations for x in touches_of(each) if x)


def load_impact(actor: Actor, revision: Revision, old: int | None = None) -> Impact:
    """`old` chooses the text to compare with. What the revision undid does not depend on it."""
    sides, countable = revision.sides(old), countable_answers(actor)
    if countable is None or not revision.takes_effect:
        return Impact(revision, sides, Tracer(revision, set(), sides).shown)

    reliance, counts_cases = Reliance(revision), may(actor, Permission.SEE_RESULTS)
    citations, answers = reliance.load(countable)
    tracer = Tracer(revision, {number for _, _, _, number, _, _ in citations}, sides)
    situations = sort_into_situations(
        reliance, citations, answers, tracer, _phase(revision), with_cases=counts_cases
    )
    shows_claims = may(actor, Permission.READ_ANSWERS)
    return Impact(revision, sides, tracer.shown, situations, counts_cases, shows_claims)


def _phase(revision: Revision) -> Sequel:
    if revision.is_ahead:
        return Sequel.AHEAD
    return Sequel.RESTORED if revision.until <= revision.now else Sequel.WAITING
