"""A revision's changes, with the claims and cases that each touches, as one person may see it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reviewer.accounts.actors import Actor, Permission, may
from reviewer.review.revisions.reliance import Reliance, countable_answers
from reviewer.review.revisions.revision import Revision
from reviewer.review.revisions.touches import FATES, Sequel, Touch, Tracer, touch_of
from spans.comparison import Alignment
from spans.freshness import Freshness
from spans.models import Version

# A case has no sequel. It comes after the claims that wait, and before those that are settled.
_TURNS = {sequel: at for at, sequel in enumerate(Sequel)} | {None: 1}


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
    claims: list[Touch] | None = None  # None if this person is given no counts.
    cases: list[Touch] | None = None
    untouched: int = 0  # Further claims, which were only counted.
    shows_claims: bool = False

    @cached_property
    def touched(self) -> list[Touch]:
        """Those that need someone first, and among them the approvals."""
        claims = {touch.claim.id: touch for touch in self.claims or [] if touch.sequel}
        for case in self.cases or []:
            own = claims.get(case.claim.id)  # An approval that is also a case keeps its sequel.
            claims[case.claim.id] = own._replace(is_case=True) if own and own.was_approved else case
        return sorted(
            claims.values(),
            key=lambda x: (x.effect.was_outdated, _TURNS[x.sequel], not x.was_approved),
        )

    @cached_property
    def by_change(self) -> dict[int, list[Touch]]:
        """The change that touches most comes first."""
        # What was out of date already has a cause on show only if the text goes further back.
        goes_back = self.sides is not None and self.sides[0] != self.revision.before
        found = defaultdict(list)
        for touch in self.touched:
            for at in touch.effect.changes if goes_back or touch.effect.is_new else ():
                found[at].append(touch)
        return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0])))

    @cached_property
    def paused(self) -> set[str]:
        """The answers that still wait for a review because of it."""
        return {x.claim.answer_id for x in self._outdated if x.sequel is Sequel.WAITING}

    @cached_property
    def figures(self) -> Figures | None:
        if self.claims is None:
            return None
        counted = [x for x in self.claims if x.effect.is_new or not x.effect.is_outdated]
        fates = Counter(touch.effect.fate for touch in counted)
        fates[Freshness.UNCHANGED] += self.untouched
        sequels = Counter(touch.sequel for touch in self._outdated)
        return Figures(
            claims=len(self.claims) + self.untouched,
            fates={fate: fates[fate] for fate in FATES},
            already_outdated=len(self.claims) - len(counted),
            approvals_undone=count_approvals(self._outdated),
            answers=len({touch.claim.answer_id for touch in self._outdated}),
            sequels={sequel: sequels[sequel] for sequel in Sequel},
            cases=None if self.cases is None else len(self.cases),
        )

    @cached_property
    def _outdated(self) -> list[Touch]:
        return [touch for touch in self.claims or [] if touch.effect.is_new]


def count_approvals(touches: Sequence[Touch]) -> int:
    return sum(touch.was_approved for touch in touches)


def load_impact(actor: Actor, revision: Revision, old: int | None = None) -> Impact:
    """`old` chooses the text to compare with. What the revision undid does not depend on it."""
    sides, answers = revision.sides(old), countable_answers(actor)
    if answers is None or not revision.takes_effect:
        return Impact(revision, sides, Tracer(revision, set(), sides).shown)

    reliance = Reliance(revision, answers)
    evidence = reliance.evidence()
    places = {place for own in evidence.values() for some in own.values() for place in some}
    tracer, phase = Tracer(revision, {number for number, _, _ in places}, sides), _phase(revision)
    concerned = reliance.claims_at(place for place in places if tracer.effect([place]).is_outdated)
    rows, votes = reliance.rows(concerned), reliance.votes(concerned)
    in_use = evidence.keys() - reliance.retired()
    touches = (
        touch_of(row, evidence[pk], votes.get(pk, ()), tracer, phase)
        for pk, row in rows.items()
        if pk in in_use
    )
    claims, untouched = list(filter(None, touches)), len(in_use - rows.keys())
    cases = None
    if may(actor, Permission.SEE_RESULTS):
        cases = [
            Touch(rows[pk], effect, is_case=True)
            for pk, bases in reliance.cases(concerned)
            if pk in rows and (effect := tracer.first_new(map(evidence[pk].get, bases)))
        ]
    shows_claims = may(actor, Permission.READ_ANSWERS)
    return Impact(revision, sides, tracer.shown, claims, cases, untouched, shows_claims)


def _phase(revision: Revision) -> Sequel:
    if revision.is_ahead:
        return Sequel.AHEAD
    return Sequel.RESTORED if revision.until <= revision.now else Sequel.WAITING
