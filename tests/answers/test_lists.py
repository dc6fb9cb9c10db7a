import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from tests import workspace
from tests.answers.helpers import (
    FAQ,
    blocked,
    bonus_claim,
    first,
    in_days,
    listed,
    queries_of,
    refusal,
    restricted_pay,
)
from tests.workspace import FARE_RULE, claim, expect, quoting, uncited

LISTS = ["/answers/", "/queue/", "/cases/", "/insights/", "/cases/export/"]
API_LISTS = ["/answers", "/telemetry", "/cases/export"]


def test_an_answer_is_for_its_assistant_and_its_audience(helpdesk, observed, reviewer, stranger):
    answer = helpdesk.submit()
    auditor, librarian = (workspace.person(role, role) for role in ("auditor", "librarian"))
    callers = [helpdesk, reviewer, auditor, observed, stranger, librarian]
    statuses = [caller.get(f"/answers/{answer['id']}").status_code for caller in callers]
    assert statuses == [200, 200, 200, 404, 404, 403]
    assert listed(observed) == listed(stranger) == []


def test_the_audience_must_be_able_to_read_every_cited_document(travel, reviewer):
    answer = restricted_pay(user_groups=["hr"]).submit(claim(), bonus_claim())
    assert listed(workspace.person("both", "reviewer", groups=["compliance", "hr"])) == [
        answer["id"]
    ]
    assert listed(workspace.person("only hr", "reviewer", groups=["hr"])) == []
    assert listed(reviewer) == []


def test_answers_are_filtered_and_come_newest_first(helpdesk, observed, reviewer):
    old = helpdesk.submit(question="Is rail free?", external_id="a", answered_at=in_days(-10))["id"]
    bare = blocked(helpdesk.send(uncited()))["id"]
    wrong = observed.submit(claim("Fly.", quoting("Anything goes.")))["id"]
    assert listed(reviewer) == [wrong, bare, old]
    assert listed(reviewer, q="RAIL") == listed(reviewer, external_id="a") == [old]
    assert listed(reviewer, status="blocked") == listed(reviewer, violation="no_support") == [bare]
    assert listed(reviewer, violation="quote_mismatch") == [wrong]
    assert listed(reviewer, assistant="observed") == [wrong]
    assert listed(reviewer, document="travel") == [wrong, old]
    assert listed(reviewer, days=7) == [wrong, bare]


def test_an_assistant_filters_by_the_documents_that_it_may_read_now(db):
    payroll = restricted_pay(user_groups=["hr"])
    answer = payroll.submit(bonus_claim())
    for groups, found in [(["hr"], [answer["id"]]), ([], []), (["hr"], [answer["id"]])]:
        change_assistant(actor=OPERATOR, assistant=payroll.actor, groups=groups)
        assert listed(payroll, document="executive PAY") == found


def test_paging_by_cursor_gives_each_answer_once(helpdesk):
    sent = [expect(201, helpdesk.send())["id"] for _ in range(51)]
    page = expect(200, helpdesk.get("/answers"))
    helpdesk.submit()
    rest = expect(200, helpdesk.get("/answers", cursor=page["next_cursor"]))
    assert [answer["id"] for answer in page["results"] + rest["results"]] == sent[::-1]
    assert rest["next_cursor"] is None


@pytest.mark.parametrize(
    "query", [{"cursor": "x"}, {"status": "fine"}, {"days": 10**30}, {"q": "\0"}]
)
def test_a_bad_filter_is_refused(reviewer, query):
    assert refusal(422, reviewer.get("/answers", **query))
    assert reviewer.pages.get("/answers/", query).status_code == 422


@pytest.mark.parametrize("path", API_LISTS)
def test_a_misspelt_filter_is_refused_and_not_ignored(lead, path):
    assert "asistant" in refusal(422, lead.get(path, asistant="helpdesk"))


def test_a_list_judges_each_answer_by_its_own_requester(db):
    payroll = restricted_pay(user_groups=["hr"], risk="low")
    for groups in (["hr"], ["staff"], []):
        payroll.submit(bonus_claim(), requester={"groups": groups})
    change_assistant(actor=OPERATOR, assistant=payroll.actor, user_groups=[])
    newest_first = expect(200, payroll.get("/answers"))["results"]
    assert [answer["releasable"] for answer in newest_first] == [False, False, True]


def test_the_pages_show_an_answer_with_its_markup_as_text(observed, reviewer):
    answer = observed.submit(
        claim("<i>Fly</i>"), question="<i>May I?</i>", unknowns=["<i>Rail</i>"]
    )
    reviewer.reject(first(answer), correction="<i>Walk</i>")
    page = reviewer.pages.get(answer["url"]).text
    for words in ("Fly", "May I?", "Rail", "Walk"):
        assert f"&lt;i&gt;{words}&lt;/i&gt;" in page
    assert FARE_RULE in page
    assert "&lt;i&gt;May I?" in reviewer.pages.get("/answers/").text


def test_lists_keep_a_constant_query_count_as_they_grow(lead):
    def grow(number):
        key = f"policy-{number}"
        workspace.document(key, FARE_RULE)
        cited = claim("Fly.", quoting(FARE_RULE, key), {"source": "1"})
        sender = workspace.assistant(f"assistant {number}", mode="observe")
        answer = sender.submit(cited, uncited(), sources=[FAQ], requester={"groups": [key]})
        lead.reject(first(answer), citations=[quoting(FARE_RULE, key)])

    def counts():
        return {
            **{path: len(queries_of(lambda p=path: lead.pages.get(p))) for path in LISTS},
            **{path: len(queries_of(lambda p=path: lead.get(p))) for path in API_LISTS},
        }

    grow(0)
    counts()  # The first look starts the derived tables, which takes a few queries more.
    grow(1)
    with_two = counts()
    for number in range(2, 5):
        grow(number)
    assert counts() == with_two


def test_an_answers_page_keeps_a_constant_query_count_as_its_claims_grow(helpdesk, lead):
    def count(claims):
        cited = claim("Fly.", quoting(FARE_RULE), {"source": "1"})
        answer = helpdesk.submit(*[cited] * claims, sources=[FAQ])
        for each in answer["claims"]:
            lead.reject(each)
        return len(queries_of(lambda: lead.pages.get(answer["url"])))

    assert count(5) == count(1)
