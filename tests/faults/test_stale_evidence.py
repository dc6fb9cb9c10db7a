"""Ways in which superseded or restricted text could pass as good."""

import re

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
    assert helpdesk.answer(answer)["held_by"] == ["not_approved", "not_fresh"]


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


def test_any_raw_slice_of_a_markdown_file_is_matched_to_whole_words(helpdesk):
    source = (
        "---\ntitle: Leave\nowner: people team\n---\n# Leave\n\n"
        "Staff get **25 days** a year, as [the handbook](https://example.com/handbook/leave-2026) "
        "explains &amp; as managers confirm.\n\n- Carry over five days at most into next year.\n"
        "- Book through [the portal](https://example.com/portal/time-off) two weeks ahead.\n"
    )
    text = workspace.document("leave", source).content.text
    for start in range(0, len(source) - 170, 7):
        (sent,) = expect(201, send_passage(helpdesk, source[start : start + 170]))["claims"]
        (cited,) = sent["citations"]
        assert (cited["document"], text[cited["start"] : cited["end"]]) == ("leave", cited["quote"])
        assert set(re.findall(r"\w+", cited["quote"])) <= set(re.findall(r"\w+", text))


def test_not_a_claim_releases_neither_an_invented_quote_nor_a_whole_answer(observed, reviewer):
    invented = observed.submit(claim("It is $9000.", quoting("up to $9000")))
    expect(422, reviewer.send_decision(reviewer.lease(invented["claims"][0]), "not_a_claim"))
    answer = observed.submit(workspace.uncited())
    reviewer.decide(answer["claims"][0], "not_a_claim")
    assert observed.answer(answer)["held_by"] == ["no_claim"]


def test_the_cited_evidence_is_not_the_right_evidence_for_a_wrong_citation(helpdesk, reviewer):
    lease = reviewer.lease(helpdesk.submit()["claims"][0])
    why = {"reason": "wrong_citation", "citations": [quoting(FARE_RULE)]}
    expect(422, reviewer.send_decision(lease, "reject", **why))
