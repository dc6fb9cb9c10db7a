"""The ledger's codes in plain words."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import dateformat, timezone
from django.utils.formats import date_format

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant, Person
from reviewer.ledger import registry
from reviewer.zones import day_meant_by

EXACT_TIME = "j M Y, H:i:s T"
SYSTEM = "Claimdesk"

KINDS = {
    "answer.submitted": "Answer arrived",
    "answer.composed": "Answer made from the library",
    "answer.corrected": "Corrected answer issued",
    "claims.checked": "Support checked",
    "case.amended": "Evaluation case amended",
    "case.added": "Accepted claim added as a case",
    "case.tagged": "Evaluation case tagged",
    "case.untagged": "Evaluation case untagged",
    "case.left_out": "Evaluation case left out",
    "case.put_back": "Evaluation case put back",
    "snapshot.frozen": "Snapshot frozen",
    "run.started": "Evaluation run started",
    "run.judged": "Evaluation run's answers judged",
    "result.settled": "Evaluation result settled",
    "decision.carried": "Decision kept in a correction",
    "claim.decided": "Claim decided",
    "decision.undone": "Decision undone",
    "answer.assigned": "Assignment changed",
    "risk.raised": "Risk raised",
    "answer.signed": "Answer signed off",
    "answer.retired": "Answer retired",
    "answers.restated": "Status or release changed",
    "passage.matched": "Passage found in the library",
    "version.uploaded": "Version uploaded",
    "version.indexed": "Version read",
    "version.voided": "Version voided",
    "versions.compared": "Versions compared",
    "hold.placed": "Legal hold placed",
    "hold.lifted": "Legal hold lifted",
    "answer.purged": "Answer purged",
    "document.purged": "Document purged",
    "text.purged": "Purged text blanked",
    "settings.changed": "Settings changed",
}


def kind_of(action: str) -> str:
    """An action that this version does not know can still be in a ledger."""
    return KINDS.get(action) or action.replace(".", " ").replace("_", " ").capitalize()


def kinds() -> list[tuple[str, str]]:
    return sorted(((name, kind_of(name)) for name in registry.actions), key=lambda pair: pair[1])


def exact(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), EXACT_TIME)


def as_given(moment: datetime) -> str:
    """Of a time that a person stated, perhaps as only a day."""
    day = day_meant_by(moment)
    return date_format(day) if day else exact(moment)


def actor_names(viewer: Person, actors: Iterable[str]) -> dict[str, str]:
    """By ledger name. An assistant's is known only to the group that reviews it."""
    names = dict.fromkeys(actors, "")
    people = Person.objects.filter(pk__in=_ids(names, "person")).only("username")
    assistants = known_assistants(viewer).filter(pk__in=_ids(names, "assistant")).only("name")
    known = {
        OPERATOR.ledger_name: SYSTEM,
        **{each.ledger_name: each.username for each in people},
        **{each.ledger_name: each.name for each in assistants},
    }
    return {actor: known.get(actor) or _unnamed(actor) for actor in names}


def actors_called(viewer: Person, name: str) -> list[str]:
    """Ledger names. A person and an assistant may be called the same."""
    people = Person.objects.filter(username__iexact=name)
    assistants = known_assistants(viewer).filter(name__iexact=name)
    system = [OPERATOR.ledger_name] if name.lower() == SYSTEM.lower() else []
    return [*system, *(x.ledger_name for x in people), *(x.ledger_name for x in assistants)]


def known_assistants(viewer: Person) -> QuerySet[Assistant]:
    return Assistant.objects.filter(reviewers__in=viewer.group_names)


def _ids(actors: Iterable[str], sort: str) -> list[str]:
    parts = (actor.partition(":") for actor in actors)
    return [pk for its_sort, _, pk in parts if its_sort == sort and pk.isdecimal()]


def _unnamed(actor: str) -> str:
    return "Another group's assistant" if actor.startswith("assistant:") else "Someone unknown"
