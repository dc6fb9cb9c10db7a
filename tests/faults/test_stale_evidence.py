"""Ways in which superseded or restricted text could pass as good."""

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.review.regrouping import regroup_document
from tests import workspace
from tests.workspace import FARE_RULE, TRAVEL, claim, expect, quoting


def send_passage(sender, text):
    return sender.send(claim("So.", {"source": "1"}), sources=[{"id": "1", "text": text}])


@pytest.mark.parametrize(
    "passage",
    [FARE_RULE[3:], f"{FARE_RULE} This does not app", f"Travel\n{FARE_RULE}", "Limit: $75."],
)
def test_a_superseded_passage_is_recognised_however_it_was_chunked(helpdesk, passage):
    workspace.document("travel", f"{TRAVEL}\nLimit: $75.\n")
    workspace.document("travel", TRAVEL.replace("$500", "$200"))
    (blocked,) = expect(422, send_passage(helpdesk, passage))["answer"]["claims"]
    assert [violation["code"] for violation in blocked["violations"]] == ["source_changed"]


def test_the_same_words_under_another_heading_are_not_unchanged(helpdesk, reviewer):
    text = "# Rules\n\n## Not allowed\n\n### Flights\n\nFirst class.\n"
    workspace.document("rules", text)
    answer = helpdesk.submit(claim("Not first class.", quoting("First class.", "rules")))
    reviewer.decide(answer["claims"][0])
    workspace.document("rules", text.replace("### ", "## "))
    assert helpdesk.answer(answer)["held_by"] == ["not_fresh"]


def test_attaching_a_passage_again_does_not_cut_it_loose_from_its_document(helpdesk):
    insider = workspace.person("insider", "reviewer", groups=["compliance", "hr"])
    answer = expect(201, send_passage(helpdesk, FARE_RULE))
    regroup_document(actor=OPERATOR, key="travel", groups=["hr"])
    lease = insider.lease(answer["claims"][0])
    expect(422, insider.send_decision(lease, citations=[{"source": "1"}]))
    assert not helpdesk.answer(answer)["releasable"]


def test_an_old_word_is_not_taken_for_the_cut_end_of_its_opposite(helpdesk):
    passage = "eligible for the annual travel bonus after one year."
    workspace.document("bonus", f"Interns are {passage}")
    workspace.document("bonus", f"Interns are in{passage}")
    (blocked,) = expect(422, send_passage(helpdesk, passage))["answer"]["claims"]
    assert blocked["citations"][0]["version"] == 1
