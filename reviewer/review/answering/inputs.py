"""What a lead sends about a whole answer, from a page or a script."""

from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator

from reviewer.accounts.models import Risk
from reviewer.library.dates import parse_moment
from reviewer.refusals import Invalid
from reviewer.schemas import Input, Name, NotBlank, Text


def _moment(sent: object) -> datetime:
    try:
        return parse_moment(str(sent)[:100])
    except Invalid as invalid:
        raise ValueError(str(invalid)) from None


class AssignmentIn(Input):
    """A field that is left out stays as it is. Null clears it."""

    assignee: Name | None = None
    due_at: Annotated[datetime, BeforeValidator(_moment)] | None = None


class RetirementIn(Input):
    reason: Annotated[Text, NotBlank]


class RiskIn(Input):
    risk: Risk
    reason: Annotated[Text, NotBlank]
