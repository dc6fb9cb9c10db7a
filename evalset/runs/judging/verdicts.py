"""What the judge is given, and what it can say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import TextChoices

from spans.lines import Range


class Outcome(TextChoices):
    REPEATED = "repeated", "Mistake repeated"
    BLOCKED = "gate_failed", "Failed the gate"
    FAILED = "failed", "Failed"
    UNANSWERED = "unanswered", "No answer"
    UNSURE = "cannot_tell", "Cannot tell"
    PASSED = "passed", "Passed"
    PURGED = "purged", "Purged"

    @property
    def after_a_number(self) -> str:
        """As in "9 repeated the mistake"."""
        return _AFTER_A_NUMBER.get(self) or str(self.label).lower()


_AFTER_A_NUMBER = {
    Outcome.REPEATED: "repeated the mistake",
    Outcome.UNANSWERED: "had no answer",
    Outcome.UNSURE: "to settle",
}


class Why(TextChoices):
    """None quotes anything, so whoever sees a case may be told."""

    SAME_WORDS = "same_words", "It has the rejected claim, word for word."
    SAME_FIGURE = "same_figure", "It keeps the wrong figure."
    SAME_OMISSION = "same_omission", "It leaves out the condition again."
    SAME_MEANING = "same_meaning", "It has the rejected claim in other words."
    SAME_CITATION = "same_citation", "It cites the wrong passage again."
    DECLINED_AGAIN = "declined_again", "It declines again, though the sources answer this."
    VIOLATION = "violation", "A claim has no evidence that passes the gate."
    DECLINED = "declined", "It declines, though the sources answer this."
    ANSWERED = "answered", "It answers, though the sources do not."
    CONTRADICTS = "contradicts", "It has another figure than the right answer, or its opposite."
    UNCITED = "uncited", "It does not cite the right evidence."
    MISSING = "missing", "The run has no answer to this question."
    REVISED = "revised", "The right evidence has changed since the snapshot was taken."
    OTHER_WORDS = "other_words", "Its wording settles it neither way."
    OTHER_EVIDENCE = "other_evidence", "It says the right thing, on evidence that differs."
    MIXED = "mixed", "It says the right thing, but also something that may undo it."
    RIGHT = "right", "It says the right thing."
    RIGHT_DECLINE = "right_decline", "It declines, as it should."
    DROPPED = "dropped", "It drops the rejected claim, and adds nothing."
    PURGED = "purged", "The case's answer was purged."

    @property
    def outcome(self) -> Outcome:
        return next(outcome for outcome, whys in _WHYS.items() if self in whys)


_WHYS = {
    Outcome.REPEATED: (
        Why.SAME_WORDS,
        Why.SAME_FIGURE,
        Why.SAME_OMISSION,
        Why.SAME_MEANING,
        Why.SAME_CITATION,
        Why.DECLINED_AGAIN,
    ),
    Outcome.BLOCKED: (Why.VIOLATION,),
    Outcome.FAILED: (Why.DECLINED, Why.ANSWERED, Why.CONTRADICTS, Why.UNCITED),
    Outcome.UNANSWERED: (Why.MISSING,),
    Outcome.UNSURE: (Why.REVISED, Why.OTHER_WORDS, Why.OTHER_EVIDENCE, Why.MIXED),
    Outcome.PASSED: (Why.RIGHT, Why.RIGHT_DECLINE, Why.DROPPED),
    Outcome.PURGED: (Why.PURGED,),
}


class Place(NamedTuple):
    """A passage. The range is of whole sentences in the version in force, if it stands there."""

    quote: str
    document: str | None = None
    range: Range | None = None


class Said(NamedTuple):
    text: str
    cited: Sequence[Place] = ()


@dataclass(frozen=True)
class Reply:
    """A new answer that has been through the gate. With no claims, it declined."""

    claims: Sequence[Said]
    passed_gate: bool = True
    unknowns: Sequence[str] = ()
    suggestions: Sequence[str] = ()


@dataclass(frozen=True)
class Expectation:
    """A case, with its passages followed to the present."""

    question: str
    answer: str
    claim: str
    reason: str | None  # None for an accepted claim, which should be kept.
    correction: str | None  # None if the sources do not answer.
    evidence: Sequence[Place] = ()
    cited: Sequence[Place] = ()
    is_revised: bool = False


class Judgement(NamedTuple):
    """Where a finding is None, it does not apply or cannot be told."""

    why: Why
    claim: int | None = None  # The number of the new claim that decided it.
    is_repeated: bool | None = None
    cites_right: bool | None = None
    passed_gate: bool | None = None
    declined: bool | None = None
