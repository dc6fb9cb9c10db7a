import pytest

from tests import workspace
from tests.review.impacts import FARES, LOWER_FARE, address, approved, figures, impact, page, stage
from tests.workspace import claim, document, quoting

pytestmark = pytest.mark.django_db

BONUS = "Directors earn a zebra bonus."


@pytest.fixture
def librarian(db):
    return workspace.person("librarian", "librarian")


@pytest.fixture
def answer(helpdesk, reviewer):
    answer = approved(helpdesk, reviewer, FARES)
    document("travel", LOWER_FARE)
    return answer


def test_a_reader_and_an_assistant_see_only_the_comparison(answer, helpdesk):
    reader = workspace.person("reader", "reader")

    for caller in (reader, helpdesk):
        found = impact(caller)
        assert (found["figures"], found["changes"][0]["touches"]) == (None, None)
        assert impact(caller, change=1)["changes"][0]["claims"] == []
    assert "<ins>$300" in page(reader)
    assert "Approvals" not in page(reader)


@pytest.mark.parametrize("query", [{}, {"change": 1}, {"show": "claims"}, {"of": "withdrawal"}])
def test_a_librarian_gets_counts_and_no_word_or_id_of_an_answer(answer, librarian, query):
    everything = page(librarian, **query) + str(impact(librarian, **query))

    assert figures(librarian, **query)["claims"] == 1
    for private in (FARES["text"], answer["id"], answer["claims"][0]["id"], "helpdesk", "to fly"):
        assert private not in everything


def test_whoever_is_outside_the_reviewing_group_counts_nothing(answer, stranger):
    assert figures(stranger) == figures(workspace.person("other", "librarian", groups=())) == {}
    assert FARES["text"] not in page(stranger, change=1)


def test_an_auditor_reads_the_claims_but_is_offered_nothing_to_do(answer):
    shown = page(workspace.person("auditor", "auditor"))

    assert FARES["text"] in shown
    assert "/review/" not in shown
    assert "Retire" not in shown


def test_an_answer_that_also_cites_a_hidden_document_is_in_no_count(travel, librarian, lead):
    document("salaries", BONUS, groups=["board"])
    sender = workspace.assistant("board", groups=["board"], user_groups=["board"])
    sender.submit(FARES, claim("There is a bonus.", quoting(BONUS, "salaries")))
    preview = librarian.get(f"/uploads/{stage(librarian, LOWER_FARE)}/impact").json()
    document("travel", LOWER_FARE)

    assert preview["figures"]["claims"] == 0
    assert figures(librarian) == figures(lead) == {}
    insider = workspace.person("insider", "librarian", groups=["compliance", "board"])
    assert figures(insider)["claims"] == 1


def test_a_hidden_document_looks_missing(lead):
    for text in (BONUS, "No bonus."):
        document("travel", text, groups=["board"])

    replies = [
        lead.pages.get(address()),
        lead.pages.get("/library/travel/versions/1/fate/", {"start": 0, "end": 5}),
        lead.pages.post(f"{address()}retire/", {"all_paused": ""}),
        lead.get("/documents/travel/versions/2/impact"),
        lead.post("/documents/travel/versions/2/impact/retire", {"all_paused": True}),
    ]

    assert {reply.status_code for reply in replies} == {404}


@pytest.mark.parametrize("query", [{"form": 1}, {"from": "x"}, {"show": "x"}, {"cursor": -1}])
def test_the_api_refuses_what_it_does_not_know(answer, lead, query):
    assert lead.get("/documents/travel/versions/2/impact", **query).status_code == 422
