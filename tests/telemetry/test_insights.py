import csv
import re
from html import unescape
from io import StringIO
from unittest.mock import patch
from urllib.parse import parse_qsl

import pytest
from django.utils.html import strip_tags

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Person
from reviewer.jobs import outbox
from reviewer.review.regrouping import regroup_document
from reviewer.telemetry import api, following, views
from reviewer.telemetry.models import Total, Unobserved
from reviewer.telemetry.rates import Rate, kappa
from reviewer.telemetry.topics import TOPICS, reviewers
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    at_once,
    bonus_claim,
    first,
    in_days,
    later,
    refusal,
    restricted_pay,
    undo,
)
from tests.workspace import RECEIPT_RULE, claim, expect, quoting, uncited


def insights(lead, topic="rejections", **scope):
    """Its figures by title, and its tables' rows by name."""
    found = expect(200, lead.get("/telemetry/insights", topic=topic, **scope))
    return {x["title"]: x for x in found["figures"]} | {
        x["name"]: x["rows"] for x in found["tables"]
    }


def plain(cell):
    if isinstance(cell, list):
        return [plain(each) for each in cell]
    if isinstance(cell, str):
        return cell
    cell = cell.get("figure", cell)
    return (cell["count"], cell["total"]) if "total" in cell else cell["count"]


def members(lead, query):
    return expect(200, lead.get("/telemetry/claims", **dict(parse_qsl(query))))["results"]


def test_the_headline_counts_only_first_reviews_of_all_or_sampled_claims(helpdesk, lead):
    sampled = workspace.assistant("sampled", risk="low", sample_percent=100)
    unsampled = workspace.assistant("unsampled", risk="low", mode="observe")
    doubted = claim("Receipts must be submitted within 90 days.", quoting(RECEIPT_RULE))
    routine, drawn = first(helpdesk.submit()), first(sampled.submit(doubted))
    pulled_in = unsampled.submit(doubted, uncited(), claim())["claims"]
    outbox.run_due()
    lead.decide(routine)
    for each in (drawn, *pulled_in):
        lead.reject(each)
    workspace.document("travel", REVISED)
    assert plain(insights(lead, "queue")["stale"]) == [["Travel policy", "Passage edited", 1]]
    lead.reject(routine)

    found = insights(lead)
    assert plain(found["Claims rejected"]) == (1, 2)
    (rejected,) = members(lead, found["Claims rejected"]["figure"]["members"])
    assert rejected["claim_id"] == drawn["id"]
    assert plain(found["passages"]) == [["Travel policy › 2 Receipts", "Omits a condition", (1, 1)]]
    assert expect(200, lead.get("/telemetry"))["rejected"] == 5
    assert plain(insights(lead, "gate")["Enforcing would have blocked"]) == (1, 1)


def test_a_first_vote_at_high_risk_shows_nowhere_until_the_second(helpdesk, reviewer, lead):
    waiting = first(helpdesk.submit(risk="high"))
    before = [insights(lead, topic) for topic in TOPICS]
    undo(reviewer, reviewer.reject(waiting))
    reviewer.decide(waiting)
    now = [insights(lead, topic) for topic in TOPICS]
    for found in (*before, *now):
        found.get("Waiting for review", {}).pop("remark", None)  # It tells the time.
    assert now == before

    workspace.person("second", "reviewer").reject(waiting)
    assert plain(insights(lead, "reviewers")["Two blind reviews agreed"]) == (0, 1)
    lead.reject(waiting)
    assert plain(insights(lead, "reviewers")["Accepted, then overruled"]) == (1, 1)


def test_figures_and_filters_follow_a_documents_groups_at_once(travel, lead):
    insider = workspace.person("insider", "lead", groups=["compliance", "hr"])
    answer = restricted_pay(user_groups=["hr"]).submit(bonus_claim(), model="bonus-bot")
    insider.reject(first(answer))
    ((*_, share),) = insights(insider)["passages"]
    ((*_, vote, _, _, _, _),) = insights(insider, "reviewers")["reviewers"]
    paths = ["", "sources/", f"claims/?{share['members']}", f"claims/?{vote['all_members']}"]
    for group, is_shown in [("hr", False), ("everyone", True), ("hr", False)]:
        regroup_document(actor=OPERATOR, key="pay", groups=[group])
        assert expect(200, lead.get("/telemetry"))["rejected"] == is_shown
        for path in paths:
            page = lead.pages.get(f"/insights/{path}").text
            assert bool(re.search("bonus|Executive|insider", page)) == is_shown, path


def test_every_page_opens_its_figures_and_downloads_its_tables(observed, reviewer, lead):
    for days, version in [(-20, "=1+1"), (-6, "<b>2</b>"), (-2, "<b>2</b>")]:
        sent = {"answered_at": in_days(days), "prompt_version": version}
        answer = observed.submit(claim("=Fly <i>now</i>"), uncited(), **sent)
        reviewer.reject(first(answer))
    for days in (7, 30):
        rows = insights(lead, days=days)["trend"]
        assert [row[1] for row in rows if row[1]] == ["Prompt <b>2</b>"]

    links = set()
    for path in ("", "sources/", "gate/", "queue/", "reviewers/", "checker/"):
        page = lead.pages.get(f"/insights/{path}").text
        assert "<b>2" not in page
        assert reviewer.pages.get(f"/insights/{path}").status_code == 403
        for query in re.findall(r'href="(\?download=\w+)"', page):
            assert lead.pages.get(f"/insights/{path}{query}").getvalue().count(b"\r\n") > 1
        links |= set(re.findall(r'href="(/insights/claims/[^"]*)">(\d+)<', page))
    assert len(links) > 30
    for link, count in links:
        page = lead.pages.get(unescape(link)).text
        assert f": {count}</h1>" in page
        assert page.count("<tr>") == (int(count) and int(count) + 1)
        assert "<i>now" not in page

    def rows_of(response):
        return list(csv.DictReader(StringIO(response.getvalue().decode("utf-8-sig"))))

    versions = rows_of(lead.get("/telemetry/insights", download="prompt_versions"))
    assert list(versions[1].values()) == ["'=1+1", "1", "1", "100.0", "20.65", "100.0"]
    listed = rows_of(lead.get("/telemetry/claims", outcome="rejected", download=True))
    assert [row["claim"] for row in listed] == ["'=Fly <i>now</i>"] * 3
    assert "table" in refusal(404, lead.get("/telemetry/insights", download="other"))
    for path in ("/telemetry/insights", "/telemetry/claims"):
        assert refusal(403, reviewer.get(path))
        assert refusal(403, observed.get(path))
        assert "dys" in refusal(422, lead.get(path, dys=7))
    for bad in ({"cursor": "x"}, {"week": "9999-12-31"}, {"document": 10**30}, {"measure": "x"}):
        assert refusal(422, lead.get("/telemetry/claims", **bad))
    assert members(lead, "measure=pair&label=x") == []
    assert lead.pages.get("/insights/claims/?measure=vote&label=x").status_code == 200


def test_a_change_of_prompt_in_an_assistants_first_week_is_marked(helpdesk, lead):
    for day, version in [("2024-03-05", "b"), ("2024-03-07", "a")]:
        sent = helpdesk.submit(answered_at=f"{day}T12:00:00Z", prompt_version=version)
        lead.reject(first(sent))
    assert [row[:2] for row in insights(lead)["trend"]] == [["2024-03-04", "Prompt a"]]


def test_a_reviewer_stands_out_only_beside_enough_votes(helpdesk, reviewer, lead, monkeypatch):
    for number, each in enumerate(helpdesk.submit(*[claim()] * 10)["claims"]):
        if number % 2:
            reviewer.decide(each)
        else:
            lead.reject(each)
    assert [row[1] for row in insights(lead, "reviewers")["reviewers"]] == ["", ""]
    monkeypatch.setattr(reviewers, "ENOUGH", 5)
    assert plain(insights(lead, "reviewers")["reviewers"][1])[:5] == [
        *("reviewer", "Accepts more"),
        *((5, 5), (0, 5), (5, 5)),
    ]


def test_the_queue_ages_and_a_slow_accept_is_not_quick(helpdesk, lead):
    slow, _ = helpdesk.submit(claim(), claim(), answered_at=in_days(-99))["claims"]
    lease = lead.lease(slow)
    with later(days=2):
        expect(201, lead.send_decision(lease))
        ages = insights(lead, "queue", days=7)["ages"]
        assert [plain(count) for _, count in ages] == [1, 0, 0]
        assert len(members(lead, ages[0][1]["members"])) == 1
    assert ["A day to a week", (1, 1)] in plain(insights(lead, "queue")["waits"])
    assert plain(insights(lead, "reviewers")["Accepted in under 3 seconds"]) == (0, 1)


def test_agreement_is_corrected_for_chance():
    """Of 50 pairs, 20 both accept, 15 both reject: chance is .55² + .45²."""
    value, low, high = kappa(Rate(35, 50), [55, 45])
    assert low < value < high
    assert value == pytest.approx((0.7 - 0.505) / (1 - 0.505))
    assert kappa(Rate(9, 9), [18]) is None


def test_far_behind_it_shows_progress_and_gets_there_without_a_worker(helpdesk, lead, monkeypatch):
    for module, name, value in [
        (following, "BATCH", 1),
        (views, "PATIENCE", 0),
        (api, "PATIENCE", 0),
    ]:
        monkeypatch.setattr(module, name, value)
    for _ in range(3):
        helpdesk.submit()
    assert "33% done" in strip_tags(lead.pages.get("/insights/").text)
    assert expect(503, lead.get("/telemetry"))["percent_counted"] == 66
    lead.get("/telemetry")
    assert expect(200, lead.get("/telemetry"))["answers"] == 3


def test_after_the_job_a_reader_writes_nothing(helpdesk, lead):
    helpdesk.submit()
    following.keep_up()
    assert Total.objects.filter(person=lead.actor).exists()
    assert not Unobserved.objects.exists()
    with patch.object(following, "alone", side_effect=AssertionError("It took the lock.")):
        assert expect(200, lead.get("/telemetry"))["answers"] == 1

    Person.objects.update(is_active=False)
    following.keep_up()
    assert not Total.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_readers_and_the_job_at_once_count_each_answer_once(helpdesk, lead):
    other = workspace.person("other", "lead")
    for sent in (1, 2):
        helpdesk.submit()
        *replies, _ = at_once(
            lambda: lead.get("/telemetry"), lambda: other.get("/telemetry"), following.keep_up
        )
        assert [expect(200, reply)["answers"] for reply in replies] == [sent, sent]
