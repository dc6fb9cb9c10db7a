"""Fills a workspace from the invented files in `sample`, through the real actions."""

from datetime import timedelta
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any

import orjson
from django.db import transaction
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import add_assistant, assistant_named
from reviewer.accounts.models import Mode, Person, Risk, Role
from reviewer.accounts.people import add_person, person_named
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from reviewer.jobs import outbox
from reviewer.library.actions import upload_version
from reviewer.library.dates import parse_moment
from reviewer.review.decisions import decide
from reviewer.review.inputs import DecisionIn
from reviewer.review.leases import take_claim

SAMPLE = Path(__file__).parent / "sample"

LEAD, REVIEWER, HELPDESK = "Demo lead", "Demo reviewer", "Staff helpdesk"
SPECIALISTS = ["Demo payroll 1", "Demo payroll 2"]
LARGE_AMOUNTS = {"when": "metadata", "value": "amount > 10000", "risk": "high"}
PEOPLE = {
    LEAD: ([Role.LEAD, Role.ADMIN], ["compliance", "people-team"]),
    REVIEWER: ([Role.REVIEWER], ["compliance"]),
    **{name: ([Role.REVIEWER], ["compliance", "people-team"]) for name in SPECIALISTS},
    "Demo reader": ([Role.READER], []),
    "Demo auditor": ([Role.AUDITOR], ["compliance", "people-team"]),
}


@transaction.atomic
def fill_workspace() -> None:
    for name, (roles, groups) in PEOPLE.items():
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
    add_assistant(actor=lead, name="Wiki assistant", reviewers="compliance", mode=Mode.OBSERVE)
    for document in _sample("documents.json"):
        _upload(lead, document)
    outbox.run_due()
    for story in _sample("answers.json"):
        _play(story)
    for revision in _sample("revisions.json"):
        _revise(lead, revision)
    outbox.run_due()


def _sample(name: str) -> Any:
    return orjson.loads((SAMPLE / name).read_bytes())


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


def _revise(librarian: Person, revision: dict[str, Any]) -> None:
    text = (SAMPLE / revision["file"]).read_text(encoding="utf-8")
    for old, new in revision["edits"].items():
        text = text.replace(old, new)
    upload_version(
        actor=librarian,
        key=revision["key"],
        filename=revision["file"],
        file=BytesIO(text.encode()),
        effective_from=timezone.now() + timedelta(days=revision["days_ahead"]),
    )


def _play(story: dict[str, Any]) -> None:
    assistant = assistant_named(story["assistant"])
    answered_at = timezone.now() - timedelta(minutes=story["minutes_ago"])
    sent = AnswerIn.model_validate(story["answer"] | {"answered_at": answered_at})
    (receipt,) = submit_answers(actor=assistant, assistant=assistant, batch=[sent])
    assert receipt.dossier
    outbox.run_due()
    names = SPECIALISTS if receipt.answer.risk == Risk.HIGH else [REVIEWER]
    decisions = zip(receipt.dossier.entries, story.get("decisions", []), strict=False)
    for (entry, decision), reviewer in product(decisions, map(person_named, names)):
        if decision:
            lease = take_claim(actor=reviewer, claim_id=entry.claim.id)
            given = DecisionIn.model_validate(decision | {"seen": lease.seen})
            decide(actor=reviewer, claim_id=entry.claim.id, given=given)
