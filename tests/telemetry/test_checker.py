"""The checker is measured against the decisions that it did not bring about."""

import csv
import re
from html import unescape

import pytest

from reviewer.jobs import outbox
from reviewer.telemetry import checker
from tests import workspace
from tests.answers.helpers import first, queries_of, undo
from tests.workspace import RECEIPT_RULE, claim, expect, quoting

DOUBTED = claim("Any flight can be booked without approval.")
TRUSTED = claim(RECEIPT_RULE, quoting(RECEIPT_RULE))


def measured(lead, **filters):
    return expect(200, lead.get("/telemetry/checker", **filters))


def counts(errors):
    return [(errors[each]["count"], errors[each]["total"]) for each in ("missed", "false_alarms")]


@pytest.fixture
def claims(helpdesk, reviewer):
    """Caught, missed, a false alarm, and two that both found sound."""
    claims = helpdesk.submit(DOUBTED, TRUSTED, DOUBTED, TRUSTED, TRUSTED)["claims"]
    outbox.run_due()
    reviewer.reject(claims[0])
    reviewer.reject(claims[1], "contradicted")
    for each in claims[2:]:
        reviewer.decide(each)
    return claims


def test_misses_and_false_alarms_are_counted_and_can_be_read(claims, lead):
    found = measured(lead)
    assert counts(found["measured"]["overall"]) == [(1, 2), (1, 3)]
    assert found["measured"]["missed_by_reason"]["contradicted"] == {"count": 1, "total": 1}
    assert found["disagreements"] == [claims[1]["id"]]
    assert measured(lead, show="false_alarms")["disagreements"] == [claims[2]["id"]]
    page = lead.pages.get("/insights/checker/").text
    assert "Too few decisions" in page
    assert RECEIPT_RULE in page


@pytest.mark.parametrize("threshold", [1, 20, 50, 99])
def test_at_any_threshold_the_figures_are_those_of_the_lists(claims, lead, threshold):
    lists = [measured(lead, threshold=threshold, show=x) for x in ("missed", "false_alarms")]
    wrong = [count for count, _ in counts(lists[0]["measured"]["overall"])]
    assert wrong == [len(each["disagreements"]) for each in lists]


def test_each_figure_opens_and_downloads_the_claims_that_it_counts(claims, lead, monkeypatch):
    monkeypatch.setattr(checker, "BATCH", 2)
    page = lead.pages.get("/insights/checker/", {"reason": "contradicted", "threshold": 99}).text
    links = set(re.findall(r'<a href="(\?[^"#]+)#differences">(\d+)</a>', page))
    assert len(links) > 40
    for query, figure in links:
        file = lead.pages.get(f"/insights/checker/{unescape(query)}&download=claims")
        rows = list(csv.DictReader(file.getvalue().decode("utf-8-sig").splitlines()))
        assert len(rows) == int(figure), query


def test_what_would_bias_it_is_left_out(helpdesk, reviewer, lead):
    pulled_in = workspace.assistant("finder", risk="low").submit(DOUBTED)
    outdated, undone, half = helpdesk.submit(), helpdesk.submit(), helpdesk.submit(risk="high")
    outbox.run_due()
    reviewer.reject(first(pulled_in))
    reviewer.reject(first(outdated), "outdated_source")
    reviewer.reject(first(half))
    undo(reviewer, reviewer.decide(first(undone)))
    assert counts(measured(lead)["measured"]["overall"]) == [(0, 0), (0, 0)]


def test_a_claim_that_the_checker_pulled_in_is_left_out_when_escalated_too(travel, reviewer, lead):
    pulled_in = first(workspace.assistant("finder", risk="low").submit(DOUBTED))
    outbox.run_due()
    reviewer.decide(pulled_in, "escalate", note="Is the fare limit implied?")
    lead.reject(pulled_in)
    assert counts(measured(lead)["measured"]["overall"]) == [(0, 0), (0, 0)]


def test_it_covers_only_a_leads_own_audience_in_a_few_queries(claims, lead, stranger, reviewer):
    assert counts(measured(stranger)["measured"]["overall"]) == [(0, 0), (0, 0)]
    expect(403, reviewer.get("/telemetry/checker"))
    measured(lead)  # The first visit adds up their totals.
    assert len(queries_of(lambda: lead.get("/telemetry/checker"))) == 10
