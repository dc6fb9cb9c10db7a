"""A corrected answer as it is sent."""

from hashlib import sha256
from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from reviewer.answers.inputs import Citations
from reviewer.intake.inputs import MOST_CITATIONS_IN_ALL, MOST_CLAIMS
from reviewer.schemas import Input, NotBlank, NullIsEmpty, Text


class CorrectedClaimIn(Input):
    text: Annotated[Text, NotBlank]
    replaces: UUID | None = Field(None, description="A claim of the rejected answer.")
    citations: Citations | None = Field(
        None, description="Without them, the evidence that is offered for the claim it replaces."
    )


class CorrectionIn(Input):
    claims: Annotated[list[CorrectedClaimIn], Field(max_length=MOST_CLAIMS)]
    unknowns: Annotated[list[Annotated[Text, NotBlank]], Field(max_length=100), NullIsEmpty] = []

    @model_validator(mode="after")
    def is_whole(self) -> Self:
        if not (self.claims or self.unknowns):
            raise ValueError("Keep at least one claim, or say what is unknown.")
        if sum(len(claim.citations or ()) for claim in self.claims) > MOST_CITATIONS_IN_ALL:
            raise ValueError(f"An answer can have up to {MOST_CITATIONS_IN_ALL:,} citations.")
        replaced = [claim.replaces for claim in self.claims if claim.replaces]
        if len(set(replaced)) < len(replaced):
            raise ValueError("Two claims replace the same one. Give one of them citations instead.")
        return self

    @property
    def digest(self) -> str:
        return sha256(self.model_dump_json().encode()).hexdigest()
