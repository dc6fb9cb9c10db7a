"""What each app declares in its `audit` module: the events it writes, and checks of its state."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from django.db.models import Q

from spans.facts import Fact

StateCheck = Callable[[], Iterator[str]]


@dataclass(frozen=True)
class Covers:
    """The rows of `model` whose `column` holds an event's subject."""

    model: type[Fact]
    column: str = "id"
    only: Q = field(default_factory=Q)
    bulky: bool = False  # One row may hold megabytes.


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    covers: tuple[Covers, ...]


actions: dict[str, Action] = {}
state_checks: list[StateCheck] = []


def action(name: str, *covers: Covers) -> Action:
    actions[name] = Action(name, covers)
    return actions[name]


def state_check(check: StateCheck) -> StateCheck:
    """Registers a generator of faults, each a sentence that names an altered record."""
    state_checks.append(check)
    return check
