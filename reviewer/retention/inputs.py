from typing import Annotated, Self
from uuid import UUID

from pydantic import AfterValidator, Field, model_validator

from reviewer.schemas import Input, Name, NotBlank, Text, parse

Reason = Annotated[Text, Field(max_length=2000), NotBlank, AfterValidator(str.strip)]
Days = Annotated[int, Field(ge=1, le=36_500)]


class ReasonIn(Input):
    reason: Reason


class PurgeIn(ReasonIn):
    dry_run: bool = False


class RequesterIn(Input):
    requester: Annotated[Name, NotBlank]


class ErasureIn(RequesterIn, PurgeIn):
    pass


class PeriodQuery(Input):
    days: Days | None = None


class PeriodIn(Input):
    days: Days | None
    confirm: bool = False


class LiftingIn(ReasonIn):
    hold: UUID


class HoldIn(ReasonIn):
    answer: UUID | None = None
    assistant: Name | None = None
    document: Name | None = None

    @model_validator(mode="after")
    def names_one(self) -> Self:
        if [self.answer, self.assistant, self.document].count(None) != 2:
            raise ValueError("Name one of answer, assistant and document.")
        return self


class HoldQuery(Input):
    lifted: bool = False
    cursor: Name | None = None


class PageQuery(Input):
    cursor: Name | None = None


def valid_reason(reason: str) -> str:
    return parse(ReasonIn, {"reason": reason}).reason
