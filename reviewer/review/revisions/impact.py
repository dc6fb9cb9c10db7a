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
    shows_claims: bool = False

    @cached_property
    def touched(self) -> list[Touch]:
        """Those that need someone first, and among them the approvals."""
        claims = {touch.claim.id: touch for touch in self.claims or [] if touch.sequel}
        claims |= {touch.claim.id: touch for touch in self.cases or []}
        return sorted(
            claims.values(),
            key=lambda x: (x.effect.was_outdated, _TURNS[x.sequel], not x.was_approved),
        )

    @cached_property
    def by_change(self) -> dict[int, list[Touch]]:
        found = defaultdict(list)
        for touch in self.touched:
            for at in touch.effect.changes:
                found[at].append(touch)
        return dict(sorted(found.items()))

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
        sequels = Counter(touch.sequel for touch in self._outdated)
        return Figures(
            claims=len(self.claims),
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
    evidence, votes = reliance.evidence(), reliance.votes()
    rows = {row.id: row for row in reliance.claims() if row.id in evidence}
    cited = {place[0] for own in evidence.values() for places in own.values() for place in places}
    tracer, phase = Tracer(revision, cited, sides), _phase(revision)
    claims = [
        touch
        for pk, row in rows.items()
        if not row.was_retired
        and (touch := touch_of(row, evidence[pk], votes.get(pk, ()), tracer, phase))
    ]
    cases = None
    if may(actor, Permission.SEE_RESULTS):
        cases = [
            Touch(rows[pk], effect, is_case=True)
            for pk, basis in reliance.cases()
            if pk in rows and (effect := tracer.effect(evidence[pk].get(basis, []))).is_new
        ]
    shows_claims = may(actor, Permission.READ_ANSWERS)
    return Impact(revision, sides, tracer.shown, claims, cases, shows_claims=shows_claims)


def _phase(revision: Revision) -> Sequel:
    if revision.is_ahead:
        return Sequel.AHEAD
    return Sequel.RESTORED if revision.until <= revision.now else Sequel.WAITING
