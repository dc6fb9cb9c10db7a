"""From the ledger's events to the answers that they are about."""

from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Model, QuerySet

from reviewer.answers.models import Answer
from reviewer.ledger import registry
from reviewer.ledger.models import Event


class Trail(NamedTuple):
    """The rows that lead from an event's subject to answers, and back."""

    model: type[Model]
    subject: str
    answer: str

    def among(self, **lookups: Any) -> QuerySet[Any]:
        return self.model._default_manager.filter(**lookups)


@cache
def trails() -> dict[str, Trail]:
    """By action. Read from what each covers, since apps above this one declare some."""
    found = {}
    for name, action in registry.actions.items():
        model, subject = action.covers[0].model, action.covers[0].column
        fields = {field.name for field in model._meta.fields}
        if model is Answer:
            found[name] = Trail(model, subject, "id")
        elif "answer" in fields:
            found[name] = Trail(model, subject, "answer")
        elif "decision" in fields:
            found[name] = Trail(model, subject, "decision__answer")
    return found


def answers_named_by(events: QuerySet[Event]) -> QuerySet[Any, tuple[UUID]]:
    """Their ids, as a subquery."""
    found = []
    for action, trail in trails().items():
        subjects = events.filter(action=action).values("subject")
        rows = trail.among(**{f"{trail.subject}__in": subjects, f"{trail.answer}__isnull": False})
        found.append(rows.values_list(trail.answer))
    return found[0].union(*found[1:])
