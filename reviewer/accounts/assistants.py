"""Actions on assistants."""

from collections.abc import Iterable

from django.db import transaction

from reviewer.accounts.actors import Actor, Permission, require
from reviewer.accounts.groups import ensure_groups
from reviewer.accounts.models import Assistant, Mode, Risk
from reviewer.accounts.people import name_pattern, valid_name
from reviewer.ledger.snapshots import record_settings
from reviewer.refusals import Conflict, Invalid
from spans.models import EVERYONE


def assistant_named(name: str) -> Assistant:
    if assistant := Assistant.objects.filter(name__iregex=name_pattern(valid_name(name))).first():
        return assistant
    raise Invalid(f"No assistant is called {name!r}. Add it with `claimdesk assistant add`.")


@transaction.atomic
def add_assistant(
    *,
    actor: Actor,
    name: str,
    reviewers: str,
    groups: Iterable[str] = (),
    user_groups: Iterable[str] = (),
    mode: str = Mode.ENFORCE,
    risk: str = Risk.STANDARD,
) -> Assistant:
    require(actor, Permission.MANAGE_ASSISTANTS)
    name = valid_name(name)
    if Assistant.objects.filter(name__iregex=name_pattern(name)).exists():
        raise Conflict(f"An assistant is already called {name!r}.")
    (reviewing_group,) = ensure_groups([reviewers])
    assistant = Assistant.objects.create(name=name, reviewers=reviewing_group)
    return change_assistant(
        actor=actor,
        assistant=assistant,
        groups=groups,
        user_groups=user_groups,
        mode=mode,
        risk=risk,
    )


@transaction.atomic
def change_assistant(
    *,
    actor: Actor,
    assistant: Assistant,
    groups: Iterable[str] | None = None,
    user_groups: Iterable[str] | None = None,
    mode: str | None = None,
    risk: str | None = None,
) -> Assistant:
    """Replaces whatever is given. Answers already sent keep the mode and risk they had."""
    require(actor, Permission.MANAGE_ASSISTANTS)
    assistant = Assistant.objects.select_for_update(no_key=True).get(pk=assistant.pk)
    if groups is not None:
        assistant.groups.set(ensure_groups([EVERYONE, *groups]))
    if user_groups is not None:
        assistant.user_groups.set(ensure_groups([EVERYONE, *user_groups]))
    assistant.mode = Mode(mode or assistant.mode).value
    assistant.risk = Risk(risk or assistant.risk).value
    assistant.save()
    record_settings(actor, assistant)
    return assistant
