"""What a revision did to each claim, and what has become of the claim since."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import models

from reviewer.accounts.models import Risk
from reviewer.answers.status import Status
from reviewer.review.models import Lane, Verdict
from reviewer.review.revisions.reliance import AnswerRow, Basis, Vote
from reviewer.review.revisions.revision import Revision
from spans.comparison import Alignment, Change, Fate
from spans.comparison.redline import changes_in
from spans.freshness import Freshness
from spans.models import Version

# From the mildest to the gravest. A claim has the gravest fate of its passages.
FATES = [
    Freshness.UNCHANGED,
    Freshness.CONTEXT_CHANGED,
    Freshness.EDITED,
    Freshness.REMOVED,
    Freshness.WITHDRAWN,
]
_APPROVALS = (Verdict.ACCEPT, Verdict.NOT_A_CLAIM)


class Sequel(models.TextChoices):
    """In the order in which claims are listed."""

    WAITING = "waiting", "Waiting for review"
    AHEAD = "ahead", "Not affected yet"
    ACCEPTED = "accepted", "Accepted on review"
    REJECTED = "rejected", "Rejected on review"
    RESTORED = "restored", "Standing again"
    CLOSED = "closed", "No longer in use"


class Effect(NamedTuple):
    """On some passages."""

    fate: Freshness = Freshness.UNCHANGED
    changes: frozenset[int] = frozenset()  # Among those that are shown.
    was_outdated: bool = False  # An earlier revision had got there first.

    @property
    def is_outdated(self) -> bool:
        return self.fate is not Freshness.UNCHANGED

    @property
    def is_new(self) -> bool:
        return self.is_outdated and not self.was_outdated

    def join(self, other: "Effect") -> "Effect":
        fate = max(self.fate, other.fate, key=FATES.index)
        return Effect(fate, self.changes | other.changes, self.was_outdated or other.was_outdated)


_NONE = Effect()


class Touch(NamedTuple):
    """Names no claim, as it holds for all that fared alike."""

    answer: AnswerRow
    effect: Effect
    was_approved: bool = False
    sequel: Sequel | None = None  # None for a rejection's case, and for an unchanged claim.
    is_case: bool = False

    @property
    def change_numbers(self) -> list[int]:
        return sorted(at + 1 for at in self.effect.changes)


class Tracer:
    """Follows passages through a revision, as freshness does: straight from the cited version."""

    def __init__(
        self, revision: Revision, cited: set[int], sides: tuple[Version, Version] | None
    ) -> None:
        self._ids = {v.number: v.id for v in revision.timeline.versions if v.number in cited}
        self._before, self._after = revision.before, revision.after
        ends = [end.id for end in (self._before, self._after) if end]
        pairs = [(pk, end) for pk in self._ids.values() for end in ends]
        shown = [(sides[0].id, sides[1].id)] if sides else []
        self._alignments = revision.align([*pairs, *shown])
        self.shown = self._alignments[shown[0]] if shown else Alignment([], [])

    def effect(self, number: int, start: int, end: int) -> Effect:
        cited, before, after = self._ids[number], self._before, self._after
        earlier = self._alignments.get((cited, before.id)) if before else None
        was_outdated = earlier is not None and earlier.follow(start, end).fate != Fate.UNCHANGED
        if after is None:
            return Effect(Freshness.WITHDRAWN, was_outdated=was_outdated)
        if cited == after.id:
            return Effect(was_outdated=was_outdated)
        alignment = self._alignments[cited, after.id]
        trace = alignment.follow(start, end)
        causes: Iterable[int] = trace.causes
        if alignment is not self.shown:
            causes = (at for own in trace.causes for at in self._shown_at(alignment.changes[own]))
        return Effect(Freshness(trace.fate), frozenset(causes), was_outdated)

    def _shown_at(self, change: Change) -> list[int]:
        """Two comparisons with one new version meet in its text."""
        start, end = change.new
        return changes_in(self.shown.changes, (start, end) if start < end else (start - 1, end + 1))


def touch_of(
    answer: AnswerRow, effects: Mapping[Basis, Effect], votes: Sequence[Vote], phase: Sequel
) -> Touch | None:
    """None unless it rested on the document. `phase` is what holds if nobody has done anything."""

    def effect_on(vote: Vote) -> Effect:
        return effects.get(vote.basis, _NONE) if vote.verdict in _APPROVALS else _NONE

    # An approval given while the new version was being read is undone like any other.
    earlier = [x for x in votes if x.is_earlier or (x.is_in_time and effect_on(x).is_outdated)]
    held = [vote for vote in earlier if not effect_on(vote).was_outdated]
    approvals = (x for x in reversed([*earlier, *held]) if x.verdict in _APPROVALS)
    if (effect := effects.get(next((x.basis for x in approvals), None))) is None:
        return None
    # A return to earlier wording brings back the approval of that wording.
    kept = [x for x in earlier if x.basis in effects and not effect_on(x).is_outdated]
    if not effect.is_outdated or _last_verdict(answer, kept) in _APPROVALS:
        return Touch(answer, _NONE)
    then = _last_verdict(answer, held)
    since = next(filter(None, _verdicts(answer, votes[len(earlier) :])), None)
    sequel = Sequel.CLOSED if then == Verdict.REJECT else _sequel(answer, since, phase)
    return Touch(answer, effect, then in _APPROVALS, sequel)


def _last_verdict(answer: AnswerRow, votes: Sequence[Vote]) -> str | None:
    return [None, *_verdicts(answer, votes)][-1]


def _verdicts(answer: AnswerRow, votes: Sequence[Vote]) -> Iterator[str | None]:
    """Where it stood after each vote. The first of two blind reviews settles and shows nothing."""
    needed, open_votes = 2 if answer.risk == Risk.HIGH else 1, []
    for vote in votes:
        open_votes.append(vote.verdict)
        agreed = vote.lane == Lane.ESCALATED or open_votes[-needed:] == [vote.verdict] * needed
        if agreed and vote.verdict != Verdict.ESCALATE:
            open_votes.clear()
            yield vote.verdict
        else:
            yield None


def _sequel(answer: AnswerRow, verdict: str | None, phase: Sequel) -> Sequel:
    if verdict:
        return Sequel.REJECTED if verdict == Verdict.REJECT else Sequel.ACCEPTED
    is_given_up = answer.status == Status.REJECTED and not answer.is_open
    if answer.status == Status.RETIRED or answer.is_replaced or is_given_up:
        return Sequel.CLOSED
    return phase
