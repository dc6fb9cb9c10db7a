"""A decision as it is sent, and what makes it complete."""

from typing import Self

from pydantic import model_validator

from reviewer.answers.inputs import Citations
from reviewer.refusals import Invalid
from reviewer.review.models import Reason, Verdict
from reviewer.schemas import Input, Name, Text
from spans.quotes import Haystack, fold


class DecisionIn(Input):
    verdict: Verdict
    seen: Name
    reason: Reason | None = None
    correction: Text | None = None
    unanswerable: bool | None = None
    failing_words: Text | None = None
    citations: Citations | None = None
    note: Text | None = None

    @model_validator(mode="after")
    def fits_its_verdict(self) -> Self:
        rejecting = self.verdict == Verdict.REJECT
        if rejecting and not self.reason:
            raise ValueError("Choose a reason for the rejection.")
        if not rejecting and (
            self.reason or self.correction or self.unanswerable or self.failing_words
        ):
            raise ValueError("Only a rejection has a reason or a correction.")
        if self.citations and self.verdict not in (Verdict.ACCEPT, Verdict.REJECT):
            raise ValueError("Evidence can be attached only to accept or reject a claim.")
        if self.verdict == Verdict.ESCALATE and not (self.note or "").strip():
            raise ValueError("Write a note, so that the leads know what to look at.")
        return self

    @property
    def rests_on_what_was_shown(self) -> bool:
        sets_aside = self.reason == Reason.WRONG_CITATION or self.unanswerable
        return not (sets_aside or self.verdict == Verdict.ESCALATE)

    def check_for_decline(self) -> None:
        """To accept is to agree that the sources do not answer the question."""
        if self.verdict == Verdict.NOT_A_CLAIM or (
            self.verdict == Verdict.ACCEPT and self.citations
        ):
            raise Invalid(
                "Say that it was rightly declined, with no evidence, or that it was answerable."
            )
        if self.verdict != Verdict.REJECT:
            return
        if self.reason != Reason.ANSWERABLE or self.unanswerable or self.failing_words:
            raise Invalid("A declined answer is rejected for one reason only: answerable.")
        if not (self.citations and (self.correction or "").strip()):
            raise Invalid("Write the answer that it should have given, and choose its evidence.")

    def check_rejection_of(self, claim: str) -> None:
        """Every rejection becomes an evaluation case, so it must say what is right."""
        if self.reason == Reason.ANSWERABLE:
            raise Invalid("Only a declined answer can be rejected as answerable.")
        corrected = fold(self.correction or "").strip() not in ("", fold(claim).strip())
        if self.reason == Reason.WRONG_CITATION:
            if not (self.citations or corrected or self.unanswerable):
                raise Invalid("Choose the evidence that the claim should have cited.")
        elif not (corrected or self.unanswerable):
            raise Invalid(
                "Write what the claim should say, or that the sources do not answer this."
            )
        if self.failing_words and not Haystack(claim).find(self.failing_words):
            raise Invalid("The words marked as failing are not words of the claim.")
