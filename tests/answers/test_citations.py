import pytest

from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    FAQ,
    REVISED,
    blocked,
    citation_of,
    codes,
    listed,
    restricted_pay,
    span_of,
    text_of,
)
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, quoting

BY_SOURCE = claim("Flights need no approval.", {"source": "1"})


def passage(text, **more):
    return [{"id": "1", "text": text, **more}]


def test_a_span_from_search_is_cited_whole(helpdesk):
    span = span_of(helpdesk, "economy flights")
    citation = citation_of(helpdesk.submit(claim("Fly.", {"span": span["span"]})))
    start = text_of(helpdesk, "travel").index(FARE_RULE)
    del citation["url"]
    assert citation == {
        "document": "travel",
        "version": 1,
        "start": start,
        "end": start + len(FARE_RULE),
        "quote": FARE_RULE,
        "page": None,
        "precision": "span",
        "freshness": "current",
        "version_in_force": 1,
        "changes_on": None,
        "review_overdue": False,
    }


def test_a_quote_narrows_a_span(helpdesk):
    given = {"span": span_of(helpdesk, "economy flights")["span"], "quote": "below $500"}
    citation = citation_of(helpdesk.submit(claim("Fly.", given)))
    assert text_of(helpdesk, "travel")[citation["start"] : citation["end"]] == "below $500"


@pytest.mark.parametrize(
    "quote",
    ["within 30 days", " within\n30\u00a0 days ", "within **30** days", "within <b>30</b> days"],
)
def test_a_quote_is_stored_as_the_document_spells_it(helpdesk, quote):
    citation = citation_of(helpdesk.submit(claim("Be quick.", quoting(quote))))
    assert citation["quote"] == "within 30 days"
    assert text_of(helpdesk, "travel")[citation["start"] : citation["end"]] == "within 30 days"


def test_offsets_choose_among_repeats(helpdesk):
    workspace.document("twice", "Ask first. Then wait. Ask first.", suffix=".txt")
    given = quoting("Ask first.", "twice", start=22, end=32)
    assert citation_of(helpdesk.submit(claim("Ask.", given)))["start"] == 22


def test_without_a_version_the_one_in_force_is_cited(helpdesk):
    workspace.document("travel", REVISED)
    citation = citation_of(helpdesk.submit(claim("Be quick.", quoting(RECEIPT_RULE))))
    assert (citation["version"], citation["freshness"]) == (2, "current")


def test_a_link_opens_the_cited_version_after_a_revision(helpdesk, reviewer):
    link = citation_of(helpdesk.submit())["url"]
    workspace.document("travel", REVISED)
    page = reviewer.pages.get(link).text
    assert FARE_RULE in page
    assert "$300" not in page


def test_a_passage_outside_the_library_is_a_chunk_of_unknown_freshness(helpdesk):
    assert citation_of(helpdesk.submit(BY_SOURCE, sources=[FAQ])) == {
        "document": None,
        "version": None,
        "start": 0,
        "end": len(FAQ["text"]),
        "quote": FAQ["text"],
        "page": None,
        "precision": "chunk",
        "freshness": "unknown",
        "version_in_force": None,
        "changes_on": None,
        "review_overdue": False,
        "url": FAQ["url"],
    }


def test_a_quote_narrows_a_passage_and_its_offsets_index_that_passage(helpdesk):
    given = claim("It costs money.", {"source": "1", "quote": "$40 a month"})
    citation = citation_of(helpdesk.submit(given, sources=[FAQ]))
    assert citation["precision"] == "span"
    assert FAQ["text"][citation["start"] : citation["end"]] == "$40 a month"


@pytest.mark.parametrize(
    "sent",
    [
        FARE_RULE,
        FARE_RULE.replace(" ", "\n  "),
        "flights may be booked without approval where the fare",
        TRAVEL,
    ],
    ids=["sentence", "reflowed", "cut mid-sentence", "whole file with its markup"],
)
def test_a_passage_that_is_in_the_library_becomes_a_library_citation(helpdesk, sent):
    citation = citation_of(helpdesk.submit(BY_SOURCE, sources=passage(sent)))
    assert (citation["document"], citation["version"]) == ("travel", 1)
    assert (citation["precision"], citation["freshness"]) == ("chunk", "current")
    assert text_of(helpdesk, "travel")[citation["start"] : citation["end"]] == citation["quote"]
    assert "booked without approval" in citation["quote"]


def test_a_quote_in_a_matched_passage_gets_the_documents_offsets(helpdesk):
    given = claim("Cheap fares only.", {"source": "1", "quote": "below $500"})
    citation = citation_of(helpdesk.submit(given, sources=passage(FARE_RULE)))
    assert citation["precision"] == "span"
    assert citation["start"] == text_of(helpdesk, "travel").index("below $500")


def test_a_passage_with_another_digit_is_not_matched(helpdesk):
    answer = helpdesk.submit(BY_SOURCE, sources=passage(FARE_RULE.replace("500", "900")))
    assert citation_of(answer)["freshness"] == "unknown"


def test_a_stale_index_cannot_pass_off_superseded_text(helpdesk):
    workspace.document("travel", REVISED)
    answer = blocked(helpdesk.send(BY_SOURCE, sources=passage(FARE_RULE)))
    assert codes(answer) == ["source_changed"]
    assert citation_of(answer)["version"] == 1


def test_a_passage_in_several_versions_is_matched_to_the_one_in_force(helpdesk):
    workspace.document("travel", REVISED)
    workspace.document("travel", TRAVEL + "\nMore.\n", effective="2999-01-01")
    assert citation_of(helpdesk.submit(BY_SOURCE, sources=passage(RECEIPT_RULE)))["version"] == 2


def test_a_passage_that_names_its_document_must_be_in_it(helpdesk):
    sources = passage(FAQ["text"], document="travel", version=1)
    assert codes(blocked(helpdesk.send(BY_SOURCE, sources=sources))) == ["quote_mismatch"]


def test_a_matched_passage_takes_on_the_documents_access_rules(travel, reviewer):
    payroll, sources = restricted_pay(), passage(BONUS_RULE)
    assert codes(blocked(payroll.send(BY_SOURCE, sources=sources))) == ["not_entitled"]
    answer = payroll.submit(BY_SOURCE, sources=sources, requester={"groups": ["hr"]})
    assert citation_of(answer)["document"] == "pay"
    assert listed(reviewer) == []


def test_a_passage_is_not_matched_to_what_the_assistant_may_not_read(helpdesk):
    restricted_pay()
    citation = citation_of(helpdesk.submit(BY_SOURCE, sources=passage(BONUS_RULE)))
    assert (citation["document"], citation["freshness"]) == (None, "unknown")


def test_an_unmatched_passage_is_for_the_reviewing_group_only(helpdesk, reviewer, stranger):
    answer = helpdesk.submit(BY_SOURCE, sources=[FAQ])
    assert citation_of(reviewer.answer(answer))["quote"] == FAQ["text"]
    assert stranger.get(f"/answers/{answer['id']}").status_code == 404


@pytest.mark.parametrize("quote", ["=====", "-", "* * *", "|"])
def test_a_quote_of_bare_layout_is_exact_or_refused(observed, quote):
    text = "Rules\n=====\n\n- Be kind.\n\n* * *\n\na | b\n"
    workspace.document("rules", text, suffix=".txt")
    answer = observed.submit(claim("Be kind.", quoting(quote, "rules")))
    citation = citation_of(answer)
    assert codes(answer) or text[citation["start"] : citation["end"]] == quote
