"""A passage that was sent with an answer takes on its document once that is in the library."""

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.intake import submit
from reviewer.jobs import outbox
from reviewer.ledger.verification import verify
from reviewer.review.models import LoosePassage
from reviewer.review.regrouping import regroup_document
from tests import workspace
from tests.answers.helpers import citation_of, first, offered
from tests.workspace import claim, expect

PASSAGE = "Visitors park on level two. Permits cost $40 a month."
HOURS = "The garage opens at six. Visitors park on the roof in May."
PARKING = f"# Parking\n\n{HOURS}\n\n{PASSAGE}\n\nBicycles: free.\n"


@pytest.fixture(autouse=True)
def _state_follows_from_facts(db):
    yield
    verify()


def send(sender, text=PASSAGE, **citation):
    return sender.submit(
        claim("Permits are $40.", {"source": "1", **citation}), sources=[{"id": "1", "text": text}]
    )


def place(sender, answer):
    citation = citation_of(sender.answer(answer))
    return citation["document"], citation["version"], citation["freshness"], citation["quote"]


@pytest.mark.parametrize(
    "text",
    [
        PASSAGE,
        f"Parking\n{PASSAGE}",
        "Bicycles: free.",
        "The garage opens at six.",
        "Permits cost $40 a month",
        "Visitors park on the roof in May.",
        "Permits cost **$40** a month.",
    ],
)
def test_a_passage_is_found_in_a_document_that_is_added_afterwards(helpdesk, text):
    answer = send(helpdesk, text)
    outbox.run_due()
    workspace.document("parking", PARKING)
    assert place(helpdesk, answer)[:3] == ("parking", 1, "current")
    assert not LoosePassage.objects.exists()


def test_its_approval_stands_until_the_document_is_revised(helpdesk, reviewer):
    answer = send(helpdesk, quote="$40 a month")
    reviewer.decide(first(answer))
    workspace.document("parking", PARKING)
    assert place(helpdesk, answer) == ("parking", 1, "current", "$40 a month")
    assert helpdesk.answer(answer)["releasable"]
    workspace.document("parking", PARKING.replace("$40", "$55"))
    assert helpdesk.answer(answer)["status"] == "stale"


def test_an_old_version_uploaded_late_exposes_a_stale_index(helpdesk, reviewer):
    workspace.document("parking", PARKING.replace("$40", "$55"), effective="2026-01-01")
    answer = send(helpdesk)
    reviewer.decide(first(answer))
    outbox.run_due()
    assert helpdesk.answer(answer)["releasable"]
    workspace.document("parking", PARKING, effective="2025-01-01")
    assert place(helpdesk, answer)[:3] == ("parking", 2, "edited")
    assert helpdesk.answer(answer)["status"] == "stale"


def test_it_takes_on_the_access_of_its_document(travel, reviewer):
    sender = workspace.assistant("payroll", groups=["hr"])
    answer = send(sender)
    reviewer.lease(first(answer))
    workspace.document("parking", PARKING, groups=["hr"])
    expect(404, reviewer.get(f"/answers/{answer['id']}"))
    insider = workspace.person("insider", "reviewer", groups=["compliance", "hr"])
    assert offered(insider) == first(answer)["id"]
    assert "not_entitled" in sender.answer(answer)["held_by"]


@pytest.mark.parametrize("how", ["regrouping", "the assistant's groups"])
def test_it_is_matched_only_once_the_assistant_may_read_the_document(helpdesk, how):
    answer = send(helpdesk)
    workspace.document("parking", PARKING, groups=["hr"])
    assert place(helpdesk, answer)[:3] == (None, None, "unknown")
    if how == "regrouping":
        regroup_document(actor=OPERATOR, key="parking", groups=["everyone"])
    else:
        change_assistant(actor=OPERATOR, assistant=helpdesk.actor, groups=["hr"])
    outbox.run_due()
    assert place(helpdesk, answer)[:3] == ("parking", 1, "current")


def test_a_document_that_is_read_between_the_gate_and_the_commit_is_not_missed(
    helpdesk, monkeypatch
):
    draft = submit.draft_answers

    def draft_then_upload(*arguments):
        drafts = draft(*arguments)
        workspace.document("parking", PARKING)
        return drafts

    monkeypatch.setattr(submit, "draft_answers", draft_then_upload)
    answer = send(helpdesk)
    assert citation_of(answer)["freshness"] == "unknown"
    outbox.run_due()
    assert place(helpdesk, answer)[:3] == ("parking", 1, "current")


def test_a_rule_about_the_document_raises_the_risk(travel):
    rule = {"when": "document", "value": "parking", "risk": "high"}
    sender = workspace.assistant("careful", risk_rules=[rule])
    answer = send(sender)
    workspace.document("parking", PARKING)
    assert (answer["risk"], sender.answer(answer)["risk"]) == ("standard", "high")


@pytest.mark.parametrize("is_there_already", [True, False])
def test_a_quote_is_recognised_in_a_copy_of_its_document_that_differs(helpdesk, is_there_already):
    def upload():
        workspace.document("parking", PARKING)
        workspace.document("parking", PARKING.replace("$40", "$55"))

    if is_there_already:
        upload()
    copy = {"id": "1", "text": f"{PARKING}\nExported from the wiki."}
    sent = helpdesk.send(claim("It is $40.", {"source": "1", "quote": PASSAGE}), sources=[copy])
    if not is_there_already:
        outbox.run_due()
        upload()
    answer = expect(422, sent)["answer"] if is_there_already else expect(201, sent)
    assert place(helpdesk, answer) == ("parking", 1, "edited", PASSAGE)
