import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spans.models import Document
from spans.search import candidates, search
from spans.search.probes import versions_that_may_hold
from spans.terms import terms
from tests import workspace
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL

pytestmark = pytest.mark.django_db


def texts(query, *, groups=("everyone",), limit=10):
    documents = Document.objects.readable_by(groups)
    return [span.text for span in search(query, documents=documents, limit=limit)]


@pytest.mark.usefixtures("travel")
@given(st.text() | st.text("\"'\\()&|!*:^-+<>{}%_ aNEARORT"))
@example('pre-approval? "fare')
@example("NOT AND OR NEAR(")
@example("\0\ud800")
@example("x" * 5000)
@example(" ".join(f"word{number}" for number in range(2000)))
def test_any_text_is_a_valid_query(query):
    assert FARE_RULE in texts(f"economy {query}")


@pytest.mark.parametrize("query", ["", "?!", "the of and", "zebra"])
def test_a_query_with_no_word_in_the_library_finds_nothing(travel, query):
    assert texts(query) == []


def test_a_question_finds_its_rule_although_most_of_its_words_are_absent(travel):
    assert texts("Could somebody tell me the deadline for submitting a receipt?")[0] == RECEIPT_RULE


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("CONGES", "Les congés sont payés."),
        ("office", "The oﬃce opens early."),
        ("approving", "Managers approve it."),
        ("отпуск", "Отпуск оплачивается."),
        ("休假", "员工每年可以休假二十天。"),
        ("إجازة", "لكل موظف إجازة سنوية."),
        ("برمجة", "نحن نتعلم البرمجة هنا."),
        ("छुट्टी", "हर साल छुट्टी मिलती है।"),
    ],
)
def test_words_are_found_whatever_their_case_accents_ending_or_script(query, sentence):
    workspace.document("rules", f"Something else.\n\n{sentence}")
    assert texts(query) == [sentence]


def test_part_of_a_number_is_not_found(travel):
    assert (texts("50"), texts("$500")) == ([], [FARE_RULE])


def test_a_rare_word_outweighs_hundreds_of_common_ones():
    common = [f"Staff follow travel rule {number}." for number in range(300)]
    workspace.document("rules", "\n\n".join([*common, "Visas are refunded."]))
    best = texts("staff travel visas", limit=3)
    assert (best[0], len(best)) == ("Visas are refunded.", 3)


def test_hidden_documents_neither_appear_nor_crowd_out_nor_reorder_the_rest(travel):
    before = texts("fare receipts")
    workspace.document("secret", "Fare receipts.\n\n" * 300 + "Fare.\n\n" * 300, groups=["board"])
    assert texts("fare receipts") == before
    assert texts("fare receipts", groups=["everyone", "board"], limit=1) == ["Fare receipts."]


def test_a_passage_is_traced_to_superseded_versions_but_not_to_hidden_ones(travel):
    workspace.document("travel", TRAVEL.replace(FARE_RULE, ""))
    workspace.document("secret", TRAVEL, groups=["board"])
    readable = Document.objects.readable_by(["everyone"])
    assert list(versions_that_may_hold([FARE_RULE], documents=readable)[FARE_RULE]) == [travel.id]


@given(st.text())
def test_terms_hold_nothing_that_either_database_would_read_as_syntax(text):
    assert all(term.isalnum() for term in terms(text))


def test_a_heading_tells_two_like_sentences_apart():
    rule = "The limit is {} a day."
    workspace.document(
        "rules", f"## Hotels\n\n{rule.format('$200')}\n\n## Meals\n\n{rule.format('$60')}"
    )
    assert texts("daily limit for meals")[0] == rule.format("$60")


def test_an_item_is_found_by_its_lead_in_however_long_the_list():
    items = "".join(f"- Item number {number} of a long list\n" for number in range(80))
    workspace.document("yes", f"These are repaid:\n\n{items}- Taxis to the airport\n")
    workspace.document("no", f"These are forbidden:\n\n{items}- Taxis to the casino\n")
    assert texts("forbidden taxis")[0] == "Taxis to the casino"
    assert texts("repaid taxis")[0] == "Taxis to the airport"


def test_among_more_matches_than_are_read_the_one_with_all_the_words_is_still_first(monkeypatch):
    monkeypatch.setattr(candidates, "MOST_CANDIDATES", 40)
    sentences = [*["Staff book.", "Travel counts.", "Hotels vary."] * 60, "Staff travel to hotels."]
    workspace.document("rules", "".join(f"## {n}\n\n{s}\n\n" for n, s in enumerate(sentences)))
    assert texts("hotels staff travel")[0] == "Staff travel to hotels."
    assert texts("hotels", limit=1) == ["Hotels vary."]


def test_the_right_rule_is_among_the_first_five_documents_for_most_real_questions(corpus):
    rules, questions = (
        [json.loads(line) for line in (corpus / "retrieval" / name).read_text().splitlines()]
        for name in ("rules.jsonl", "rule-questions.jsonl")
    )
    for rule in rules:
        workspace.document(rule["id"], rule["text"])
    found = 0
    for each in questions:
        spans = search(each["question"], documents=Document.objects.all(), limit=5)
        found += each["rule"] in {span.version.document.key for span in spans}
    assert found / len(questions) >= 0.9


def test_a_clause_is_found_by_its_number():
    workspace.document(
        "rules", "## 9.1.4 Fees\n\nFees are due.\n\n## 4.9.1 Causes\n\nKeys are lost."
    )
    assert texts("4.9.1") == ["Keys are lost."]
