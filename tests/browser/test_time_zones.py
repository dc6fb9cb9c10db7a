from datetime import timedelta

import pytest
from django.test import RequestFactory
from django.utils import timezone
from playwright.sync_api import expect

from reviewer.zones import viewers_zone
from tests import workspace


def test_moments_follow_the_viewer_and_calendar_days_do_not(window, open_tab, helpdesk, lead):
    workspace.document("leave", "Leave is 25 days a year.", effective="2026-03-01")
    answer = helpdesk.submit(answered_at="2026-03-01T02:30:00Z")
    page = open_tab(lead)
    browser = window.new_cdp_session(page)
    browser.send("Emulation.setTimezoneOverride", {"timezoneId": "America/Los_Angeles"})

    def assign(zone):
        page.get_by_text("Assign", exact=True).click()
        page.get_by_label(f"Due ({zone})").fill("2099-01-04T09:00")
        with page.expect_navigation():
            page.get_by_role("button", name="Save assignment").click()
        return helpdesk.answer(answer)["due_at"]

    page.goto(f"/answers/{answer['id']}/")  # Before the browser has told its zone.
    assert assign("UTC") == "2099-01-04T09:00:00Z"
    expect(page.locator("[name=due_at]")).to_have_value("2099-01-04T01:00")
    assert assign("America/Los_Angeles") == "2099-01-04T17:00:00Z"
    expect(page.locator("main")).to_contain_text("28 Feb 2026, 18:30 PST")

    def read(path):
        return page.request.get(path).text()

    assert "Effective 1 Mar 2026" in read("/library/leave/")
    evidence = read(f"/audit/answers/{answer['id']}/evidence/")
    assert "1 Mar 2026, 02:30:00 UTC" in evidence and " PST" not in evidence
    assert "28 Feb 2026, 18:30:00 PST" in read(f"/audit/answers/{answer['id']}/")

    hour_ago = f"{timezone.now() - timedelta(hours=1):%Y-%m-%dT%H:%M}"  # In UTC.
    assert "No event matches" in read(f"/audit/?since={hour_ago}")
    assert "No event matches" not in read(f"/audit/?since={hour_ago}&zone=UTC")


@pytest.mark.parametrize("name", ["", "Mars/Base", "America", "../zone", "__init__/x", "é" * 63])
def test_an_unknown_zone_is_the_installations(name, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    request = RequestFactory().get("/")
    request.COOKIES["zone"] = name
    assert viewers_zone(request).key == "Asia/Tokyo"


def test_a_day_given_with_no_time_is_that_day_for_everyone(helpdesk, lead):
    answer = helpdesk.submit(answered_at="2026-03-01T00:00:00Z")
    lead.pages.cookies["zone"] = "America/Los_Angeles"
    for path in (f"/answers/{answer['id']}/", f"/audit/answers/{answer['id']}/"):
        page = lead.pages.get(path).text
        assert "1 Mar 2026" in page and "28 Feb" not in page
    lead.post(f"/answers/{answer['id']}/assignment", {"due_at": "2099-06-02T00:00:00Z"})
    assert "1 Jun 2099, 17:00 PDT" in lead.pages.get(f"/answers/{answer['id']}/").text
    assert "16:00:00 PST" in lead.pages.get("/audit/releasable/?day=2026-03-01").text


def test_an_auditor_is_told_that_a_version_was_backdated(helpdesk):
    auditor = workspace.person("auditor", "auditor")
    assert auditor.pages.get("/").url == "/audit/releasable/"
    answer = helpdesk.submit()
    workspace.document("travel", f"{workspace.TRAVEL}\n\nMore.", effective="2026-03-01")
    assert "It is dated 1 Mar 2026" in auditor.pages.get(f"/audit/answers/{answer['id']}/").text
