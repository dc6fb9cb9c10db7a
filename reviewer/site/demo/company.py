"""The invented company's people, assistants and documents."""

from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

import orjson
from django.db.models import Q
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import add_assistant
from reviewer.accounts.models import Mode, Person, Risk, Role
from reviewer.accounts.people import add_person, person_named
from reviewer.jobs import outbox
from reviewer.library.actions import upload_version
from reviewer.library.dates import parse_moment
from reviewer.review.assessing import assess_answers

SAMPLE = Path(__file__).parents[1] / "sample"

HELPDESK, WIKI, PAY = "Staff helpdesk", "Wiki assistant", "Pay assistant"
LEAD, REVIEWER = "Demo lead", "Demo reviewer"
SPECIALISTS = ["Demo payroll 1", "Demo payroll 2"]
HASTY = "Demo hasty reviewer"
LARGE_AMOUNTS = {"when": "metadata", "value": "amount > 10000", "risk": "high"}
PEOPLE = {
    LEAD: ([Role.LEAD, Role.ADMIN], ["compliance", "people-team"]),
    REVIEWER: ([Role.REVIEWER], ["compliance"]),
    **{name: ([Role.REVIEWER], ["compliance", "people-team"]) for name in SPECIALISTS},
    "Demo reader": ([Role.READER], []),
    "Demo auditor": ([Role.AUDITOR], ["compliance", "people-team"]),
}


def sample(name: str) -> Any:
    return orjson.loads((SAMPLE / name).read_bytes())


def found_company() -> None:
    for name, (roles, groups) in (PEOPLE | {HASTY: PEOPLE[SPECIALISTS[0]]}).items():
        add_person(actor=OPERATOR, name=name, roles=roles, groups=groups)
    lead = person_named(LEAD)
    add_assistant(
        actor=lead,
        name=HELPDESK,
        reviewers="compliance",
        groups=["people-team"],
        sample_percent=100,
        risk_rules=[LARGE_AMOUNTS],
        open_to_asking=True,
    )
    add_assistant(actor=lead, name=WIKI, reviewers="compliance", mode=Mode.OBSERVE)
    add_assistant(
        actor=lead, name=PAY, reviewers="compliance", groups=["people-team"], risk=Risk.HIGH
    )
    for document in sample("documents.json"):
        _upload(lead, document)
    _run_jobs()


def revise_documents() -> None:
    for revision in sample("revisions.json"):
        text = (SAMPLE / revision["file"]).read_text(encoding="utf-8")
        for old, new in revision["edits"].items():
            text = text.replace(old, new)
        upload_version(
            actor=person_named(LEAD),
            key=revision["key"],
            filename=revision["file"],
            file=BytesIO(text.encode()),
            effective_from=timezone.now() + timedelta(days=revision["days_ahead"]),
        )
    _run_jobs()


def _run_jobs() -> None:
    """The checker is the slowest and nothing waits for it, so it is left to the server's worker."""
    outbox.run_due(~Q(name=outbox.name_of(assess_answers)))


def _upload(librarian: Person, document: dict[str, Any]) -> None:
    with (SAMPLE / document["file"]).open("rb") as file:
        upload_version(
            actor=librarian,
            key=document["key"],
            filename=document["file"],
            file=file,
            groups=document["groups"],
            title=document["title"],
            effective_from=parse_moment(document["effective_from"]),
        )
