"""WCAG 2.2 AA, as far as a program can tell, in both themes.

With CLAIMDESK_TEST_EVERY_PAGE=1, also every page of the access table, and its forms left empty.
"""

import os
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from reviewer.jobs import outbox
from tests import workspace
from tests.accounts.provider import running_provider
from tests.browser.axe import violations
from tests.faults.access.table import TABLE
from tests.faults.access.world import build
from tests.jobs.receiver import receiving

ARABIC = "هل أحتاج إلى موافقة (مسبقة) للسفر؟"
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


def faults_of(page):
    faults = violations(page)
    page.set_viewport_size({"width": 320, "height": 720})
    if page.evaluate(OVERFLOW) > 0:
        faults.append("wider than 320 pixels")
    page.set_viewport_size({"width": 1280, "height": 720})
    return faults


def test_the_main_pages_are_accessible(open_tab, helpdesk, reviewer):
    reviewer.reject(helpdesk.submit(question=ARABIC)["claims"][0])
    answer = helpdesk.submit(question=ARABIC)
    outbox.run_due()
    page = open_tab(workspace.person("lead", "lead", "admin"))
    paths = [
        "/review/",
        "/queue/",
        f"/answers/{answer['id']}/",
        "/library/travel/",
        "/insights/",
        "/cases/",
    ]
    for path in [*paths, "/audit/", "/admin/people/"]:
        page.goto(path)
        assert faults_of(page) == [], path
        for question in page.get_by_text(ARABIC).all():
            expect(question).to_have_css("direction", "rtl")


def test_a_swap_keeps_the_focus_and_tells_of_its_outcome(open_tab, lead):
    page = open_tab(lead)
    page.goto("/audit/")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#verification")).to_contain_text("Waiting to start")
    page.route("**/verification/", lambda route: route.abort(), times=1)
    page.locator("#verification").evaluate("status => (status.tabIndex = -1, status.focus())")
    expect(page.locator("#swap-failure")).to_contain_text("The server did not answer")
    outbox.run_due()
    expect(page.locator("#swap-news")).to_contain_text("Nothing was altered")
    expect(page.locator("#swap-failure")).to_be_empty()
    expect(page.locator("#verification")).to_be_focused()


def distinct_pages(world):
    """Those replies to the table's calls that hold a kind of element new to their title."""
    calls = [call for call in TABLE if not call.is_api]
    seen = set()
    for call in calls + [replace(call, body={}) for call in calls if call.body]:
        content = call.make(world, world.insider.pages, world.insider).content
        if "<!doctype html>" in content:
            html = content[content.rindex("<!doctype html>") :].encode("latin-1").decode()
            title = re.search("<title>(.*?)</title>", html)[1]
            kinds = {(title, kind) for kind in re.findall(r'<\w+(?: class="[^"]*")?', html)}
            if kinds - seen:
                seen |= kinds
                yield call, html


@pytest.mark.skipif(
    not os.environ.get("CLAIMDESK_TEST_EVERY_PAGE"), reason="CLAIMDESK_TEST_EVERY_PAGE is not set"
)
def test_every_page_is_accessible(open_tab, settings):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    with receiving() as receiver, running_provider():
        world = build(receiver)
        page, faults = open_tab(world.insider), []
        # Each call is rolled back, so a page that polls must hear nothing new.
        page.route(lambda url: "/static/" not in url, lambda route: route.fulfill(status=204))
        for call, html in list(distinct_pages(world)):
            page.route(
                "**/shown/",
                lambda route, _, html=html: route.fulfill(body=html, content_type="text/html"),
                times=1,
            )
            page.goto("/shown/")
            faults += [f"{call}: {fault}" for fault in faults_of(page)]
    assert not faults, "\n".join(faults)
