"""Which answers a list, a figure or an export is drawn from."""

from datetime import timedelta
from typing import Annotated, TypeVar

from django.db.models import Model, QuerySet
from django.utils import timezone
from pydantic import Field

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.answers.access import visible_answers
from reviewer.answers.models import Answer
from reviewer.schemas import Input, Name

PERIODS = [(days, f"Last {days} days") for days in (7, 30, 90, 365)]

Row = TypeVar("Row", bound=Model)


class Scope(Input):
    assistant: Name | None = None
    model: Name | None = None
    prompt_version: Name | None = None
    days: Annotated[int, Field(ge=1, le=36_500)] | None = None

    def narrow(self, answers: QuerySet[Row]) -> QuerySet[Row]:
        """Answers, or rows that copy these columns of theirs."""
        if self.assistant:
            answers = answers.filter(assistant__name=self.assistant)
        if self.model:
            answers = answers.filter(model=self.model)
        if self.prompt_version:
            answers = answers.filter(prompt_version=self.prompt_version)
        if self.days:
            answers = answers.filter(answered_at__gte=timezone.now() - timedelta(days=self.days))
        return answers


def answers_for_results(actor: Actor) -> QuerySet[Answer]:
    require(actor, Permission.SEE_RESULTS)
    return visible_answers(actor)
