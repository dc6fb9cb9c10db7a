"""Actions on assistants."""

from typing import Annotated, Any

from django.db import transaction
from django.dispatch import Signal
from pydantic import Field

from reviewer.accounts.actors import (
    Actor,
    Permission,
    access_assistant,
    managed_assistants,
    require,
)
from reviewer.accounts.groups import ensure_groups
from reviewer.accounts.models import Assistant, Declines, Mode, Risk
from reviewer.accounts.people import name_pattern, valid_name
from reviewer.accounts.risk_rules import MOST_RULES, RiskRule
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid
from reviewer.schemas import Input, Name, parse
from spans.models import EVERYONE

# Sent inside the transaction, with `assistant` and the names of the settings that `changed`.
assistant_changed = Signal()


def assistant_named(name: str) -> Assistant:
    if assistant := Assistant.objects.filter(name__iregex=name_pattern(valid_name(name))).first():
        return assistant
    raise Invalid(f"No assistant is called {name!r}. Add it with `claimdesk assistant add`.")


class Terms(Input):
    """The settings of an assistant. Any that is not given stays as it is."""

    reviewers: Name = ""
    groups: list[Name] = []
    user_groups: list[Name] = []
    mode: Mode = Mode.ENFORCE
    risk: Risk = Risk.STANDARD
    risk_rules: Annotated[list[RiskRule], Field(max_length=MOST_RULES)] = []
    sample_percent: Annotated[int, Field(ge=0, le=100)] = 10
    review_hours: Annotated[int, Field(ge=1, le=8760)] | None = None
    lifetime_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    open_to_asking: bool = False
    declines: Declines = Declines.SOMETIMES


@transaction.atomic
def add_assistant(*, actor: Actor, name: str, reviewers: str, **terms: object) -> Assistant:
    require(actor, Permission.MANAGE_ASSISTANTS)
    name = valid_name(name)
    if Assistant.objects.filter(name__iregex=name_pattern(name)).exists():
        raise Conflict(f"An assistant is already called {name!r}.")
    (reviewing_group,) = ensure_groups([reviewers])
    assistant = Assistant.objects.create(name=name, reviewers=reviewing_group)
    _apply(actor, assistant, parse(Terms, terms).model_dump(mode="json", exclude={"reviewers"}))
    record_settings(actor, assistant)
    if assistant.lifetime_days:
        assistant_changed.send(Assistant, assistant=assistant, changed={"lifetime_days"})
    return assistant


@transaction.atomic
def change_assistant(*, actor: Actor, assistant: Assistant, **terms: object) -> Assistant:
    """Answers already sent keep the reviewers, mode and risk that they had."""
    access_assistant(actor, assistant.pk)
    given = parse(Terms, terms).model_dump(mode="json", exclude_unset=True)
    locked = Assistant.objects.select_for_update(no_key=True).filter(pk=assistant.pk)
    before, assistant = locked.get().recorded_settings(), locked.get()
    _apply(actor, assistant, given)
    if changed := {x for x, value in assistant.recorded_settings().items() if value != before[x]}:
        assistant_changed.send(Assistant, assistant=assistant, changed=changed)
        record_settings(actor, assistant)
    return assistant


def _apply(actor: Actor, assistant: Assistant, terms: dict[str, Any]) -> None:
    for name, value in terms.items():
        if name in ("groups", "user_groups"):
            getattr(assistant, name).set(ensure_groups([EVERYONE, *value]))
        else:
            setattr(assistant, name, ensure_groups([value])[0] if name == "reviewers" else value)
    assistant.save()
    if not managed_assistants(actor).filter(pk=assistant.pk).exists():
        raise Invalid("An assistant can be given only groups that you are in.")
