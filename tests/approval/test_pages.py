"""What the answer's page and the queue page say."""

import re
from html import unescape

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from tests import workspace
from tests.answers.helpers import first, in_days, queries_of
from tests.approval.pages import listed_in, lower_the_fare, read, trays
from tests.intake.corrections import issue, rejected_answer
from tests.workspace import FARE_RULE, claim, expect, quoting


def test_a_stale_answer_says_what_changed_and_then_shows_the_new_text_first(helpdesk, reviewer):
    answer = helpdesk.submit()
    reviewer.decide(first(answer))
    lower_the_fare()
    page = read(reviewer, answer)
    assert "Claim 1: passage edited, in Travel policy." in page
    assert "Lapsed" in page
    assert (
        '/library/travel/versions/2/changes/">What changed'
        in reviewer.pages.get(answer["url"]).text
    )

    reviewer.decide(first(answer))
    page = read(reviewer, answer)
    assert "has changed since" not in page
    assert page.index("below $300") < page.index("first cited") < page.index("below $500")
    assert page.count("Lapsed") == 1


def test_a_version_being_read_and_one_to_come_are_announced(helpdesk, reviewer):
    answer = helpdesk.submit()
    lower_the_fare(effective=in_days(30))
    assert "A version that takes effect on" in read(reviewer, answer)
    workspace.document("travel", "All new.", indexed=False)
    assert "has not been compared yet" in read(reviewer, answer)


def test_an_expired_answer_says_so(helpdesk, reviewer):
    answer = helpdesk.submit(answered_at=in_days(-9))
    change_assistant(actor=OPERATOR, assistant=helpdesk.actor, lifetime_days=7)
    assert "It expired on" in read(reviewer, answer)


def test_any_unreviewed_claim_can_be_opened_by_a_reviewer(travel, reviewer):
    answer = workspace.assistant("search", risk="low").submit()
    link = re.search(r'href="([^"]+)">Review this claim', reviewer.pages.get(answer["url"]).text)
    assert f'data-claim-id="{first(answer)["id"]}"' in reviewer.pages.get(link[1]).text
    assert "Review this claim" not in read(workspace.person("auditor", "auditor"), answer)


def test_a_declined_answer_shows_its_review(travel, helpdesk, reviewer):
    assert "not drawn for review" in read(reviewer, expect(201, helpdesk.send()))
    answer = expect(201, workspace.assistant("sampled", sample_percent=100).send())
    assert "Review this decline" in read(reviewer, answer)
    decline = expect(200, reviewer.post("/queue/next?lane=declined"))["claim"]
    reviewer.reject(decline, "answerable", "Not below $500.", citations=[quoting(FARE_RULE)])
    page = read(reviewer, answer)
    assert all(each in page for each in ("it was answerable", "Not below $500.", FARE_RULE))


def test_a_correction_is_offered_only_after_the_last_claim(helpdesk, reviewer):
    answer = helpdesk.submit(claim(), claim())
    reviewer.reject(first(answer))
    assert "once every claim is decided" in read(reviewer, answer)
    reviewer.decide(answer["claims"][1])
    assert "Issue corrected answer" in read(reviewer, answer)
    assert "Issue corrected answer" not in read(workspace.person("auditor", "auditor"), answer)


def test_an_answer_and_its_correction_point_to_each_other(helpdesk, reviewer, lead):
    original = rejected_answer(helpdesk, reviewer)
    corrected = issue(lead, original)
    old, new = (reviewer.pages.get(each["url"]).text for each in (original, corrected))
    assert f'{corrected["id"]}/">Open the corrected answer' in old
    assert "Issue corrected answer" not in old
    assert f'{original["id"]}/">Open the answer that it corrects' in new
    assert new.count("Carried over") == 1


@pytest.fixture
def backlog(helpdesk, passed, reviewer, teammate, lead):
    risks = {"escalated": "standard", "disputed": "high", "mine": "high", "late": "standard"}
    answers = {name: helpdesk.submit(risk=risk) for name, risk in risks.items()}
    reviewer.decide(first(answers["escalated"]), "escalate", note="Unsure.")
    reviewer.decide(first(answers["disputed"]))
    teammate.reject(first(answers["disputed"]))
    ids = {name: answer["id"] for name, answer in answers.items()}
    lead.post(f"/answers/{ids['mine']}/assignment", {"assignee": "reviewer", "due_at": in_days(1)})
    lead.post(f"/answers/{ids['late']}/assignment", {"due_at": in_days(-1)})
    return ids | {"unsigned": passed()["id"]}


def test_each_tray_holds_its_own(backlog, lead, reviewer):
    shared = {"New claims": 2, "Due later": 1, "Overdue": 1}
    assert trays(reviewer) == {"Waiting for you": 2, "Assigned to me": 1, **shared}
    for_leads = ("Escalations", "Disagreements", "Awaiting sign-off", "Assigned to others")
    assert trays(lead) == {"Waiting for you": 4, **shared, **dict.fromkeys(for_leads, 1)}
    holds = {"escalations": "escalated", "disagreements": "disputed", "sign_off": "unsigned"}
    for tray, name in (holds | {"assigned": "mine", "due": "mine", "overdue": "late"}).items():
        assert listed_in(lead, show=tray) == [backlog[name]]
    assert listed_in(lead, lane="escalated") == [backlog["escalated"], backlog["disputed"]]
    assert listed_in(lead, lane="new", assistant="another") == []


def test_trays_are_for_their_role_and_audience(backlog, reviewer, stranger):
    assert trays(stranger) == {}
    for tray in ("escalations", "disagreements", "sign_off", "assigned"):
        assert reviewer.pages.get("/queue/", {"show": tray}).status_code == 403
        assert listed_in(stranger, show=tray) == []


def test_a_script_gets_the_same_counts(backlog, lead, reviewer, helpdesk):
    counts = expect(200, lead.get("/queue"))
    assert (counts["all"], counts["disagreements"], counts["sign_off"]) == (4, 1, 1)
    assert "sign_off" not in expect(200, reviewer.get("/queue"))
    assert helpdesk.get("/queue").status_code == 403
    assert "unknown field" in expect(422, lead.get("/queue", assistant="helpdesk"))["detail"]


def test_paging_gives_each_answer_once(helpdesk, lead):
    sent = [helpdesk.submit()["id"] for _ in range(52)]
    lead.post(f"/answers/{sent[-1]}/assignment", {"due_at": in_days(1)})
    onward = re.search(r'href="(\?cursor=[^"]+)"', lead.pages.get("/queue/").text)
    rest = lead.pages.get(f"/queue/{unescape(onward[1])}").text
    assert listed_in(lead) == [sent[-1], *sent[:49]]
    assert [each for each in sent if each in rest] == sent[49:51]


def test_long_answers_make_shorter_pages_and_none_is_lost(helpdesk, lead, monkeypatch):
    monkeypatch.setattr("reviewer.review.answering.backlog.MOST_SLOTS", 4)
    sent = [helpdesk.submit(*[claim()] * claims)["id"] for claims in (3, 2, 5, 1)]
    pages = [lead.pages.get("/queue/").text]
    while onward := re.search(r'href="(\?cursor=[^"]+)"', pages[-1]):
        pages.append(lead.pages.get(f"/queue/{unescape(onward[1])}").text)
    assert re.findall(r'href="/answers/([\w-]+)/" dir', "".join(pages)) == sent


@pytest.mark.parametrize(
    "query",
    [{"show": "x"}, {"cursor": "x"}, {"cursor": f"{'0' * 32}_0001-01-01T00:00+14:00"}],
)
def test_a_bad_address_is_refused(lead, query):
    assert lead.pages.get("/queue/", query).status_code == 422


def test_the_sign_off_tray_keeps_a_constant_query_count(passed, lead):
    def count():
        passed()
        return len(queries_of(lambda: lead.pages.get("/queue/?show=sign_off")))

    assert count() == count() == count()
