import pytest
from django.utils.html import strip_tags

from tests.answers.helpers import blocked, first, in_days, refusal, undo
from tests.workspace import RECEIPT_RULE, claim, expect, quoting, uncited


def figures(lead, *names, **filters):
    found = expect(200, lead.get("/telemetry", **filters))
    return tuple(found[name] for name in names)


@pytest.fixture
def busy_week(helpdesk, observed, reviewer):
    amounts = helpdesk.submit(*[claim("It costs $5.")] * 4, answered_at=in_days(-10))["claims"]
    reviewer.decide(amounts[0])
    reviewer.reject(amounts[1], "contradicted")
    reviewer.reject(amounts[2], "contradicted")
    undo(reviewer, reviewer.reject(amounts[3], "other"))
    blocked(helpdesk.send(uncited(), claim("Fly.", quoting("Nope."), quoting("Never."))))
    expect(201, helpdesk.send())
    reviewer.reject(first(observed.submit(uncited())), "not_in_source")


def test_the_figures_count_what_stands(busy_week, lead):
    assert figures(lead, "answers", "blocked", "declined", "failed_gate") == (4, 1, 1, 2)
    assert figures(lead, "claims", "accepted", "rejected", "waiting") == (7, 1, 3, 1)
    reasons, violations, kinds = figures(lead, "reasons", "violations", "kinds")
    assert reasons == {"contradicted": 2, "not_in_source": 1}
    assert violations == {"no_support": 2, "quote_mismatch": 1}
    assert kinds["amount"] == {"accepted": 1, "rejected": 2}


def test_the_figures_can_be_narrowed(busy_week, lead):
    assert figures(lead, "answers", "reasons", assistant="observed") == (1, {"not_in_source": 1})
    assert figures(lead, "answers", "accepted", days=7) == (3, 0)


def test_the_page_gives_the_rate_with_its_range_and_the_commonest_reason_first(busy_week, lead):
    page = lead.pages.get("/insights/").text
    assert "75.0%" in page
    assert "3 of 4 · 95% range 30.1–95.4%" in strip_tags(page)
    assert page.index("Source says otherwise") < page.index("Not in the source")


def test_outside_the_audience_nothing_is_counted(busy_week, stranger):
    assert not any(expect(200, stranger.get("/telemetry")).values())
    assert "No claim has been rejected" in stranger.pages.get("/insights/").text


def test_a_violation_still_counts_after_a_reviewer_repairs_it(observed, lead):
    lead.decide(first(observed.submit(uncited())), citations=[quoting(RECEIPT_RULE)])
    assert figures(lead, "accepted", "violations") == (1, {"no_support": 1})


def test_two_rejections_of_one_claim_count_once_and_only_when_both_are_in(helpdesk, reviewer, lead):
    waiting = first(helpdesk.submit(risk="high"))
    reviewer.reject(waiting)
    assert figures(lead, "rejected", "reasons") == (0, {})
    lead.reject(waiting)
    assert figures(lead, "rejected", "reasons") == (1, {"condition_omitted": 1})


def test_the_figures_are_for_leads(helpdesk, reviewer):
    assert refusal(403, reviewer.get("/telemetry"))
    assert refusal(403, helpdesk.get("/telemetry"))
    assert reviewer.pages.get("/insights/").status_code == 403
