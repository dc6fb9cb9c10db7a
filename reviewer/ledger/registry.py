"""What each app declares: in `audit` its events and checks, and in `purging` the text it holds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from django.db.models import Model, Q, QuerySet

from spans.facts import Fact
from spans.models import Document

StateCheck = Callable[[], Iterator[str]]
Documents = QuerySet[Document]
Quoting = Callable[[Documents], Q]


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


@dataclass(frozen=True)
class Purgeable:
    """A table that holds the text of answers or of documents.

    Which columns of a fact are named here is part of its hash. Only a new one may be added.
    """

    model: type[Model]
    blanks: Mapping[str, object]  # What a purge puts in each column. With none, it deletes the row.
    answer: str = ""  # The lookup that leads to its answer,
    document: str = ""  # or to its document.
    # Of the answers that cite some documents, the rows that may repeat their words.
    quoting: Quoting | None = None
    # Of any answer, the rows whose own text shows that they do.
    naming: Quoting | None = None

    @property
    def is_blank(self) -> Q:
        return Q(**self.blanks) if self.blanks else Q(pk__in=[])

    def repeating(self, documents: Documents) -> Q | None:
        tests = [test(documents) for test in (self.quoting, self.naming) if test]
        return reduce(or_, tests) if tests else None


purgeables: dict[type[Model], Purgeable] = {}
actions: dict[str, Action] = {}
state_checks: list[StateCheck] = []


def action(name: str, *covers: Covers) -> Action:
    actions[name] = Action(name, covers)
    return actions[name]


def purgeable(
    model: type[Model],
    *columns: str,
    blanks: Mapping[str, object] | None = None,
    answer: str = "",
    document: str = "",
    quoting: Quoting | None = None,
    naming: Quoting | None = None,
) -> None:
    """`columns` become empty text. `blanks` has those that become something else."""
    every = {**dict.fromkeys(columns, ""), **(blanks or {})}
    purgeables[model] = Purgeable(model, every, answer, document, quoting, naming)


def state_check(check: StateCheck) -> StateCheck:
    """Registers a generator of faults, each a sentence that names an altered record."""
    state_checks.append(check)
    return check
