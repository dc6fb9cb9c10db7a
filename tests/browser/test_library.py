import re

import pytest
from django.conf import settings
from playwright.sync_api import expect

from reviewer.library.links import version_path
from tests import workspace
from tests.library.test_pages import link_to
from tests.library.test_reader import handbook
from tests.spans import pdfs
from tests.workspace import FARE_RULE, RECEIPT_RULE


@pytest.fixture
def page(window, live_server, lead):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}
    window.add_cookies([cookie])
    window.grant_permissions(["clipboard-read", "clipboard-write"])
    return window.new_page()


def test_a_sentence_is_linked_to_by_mouse_or_keyboard(page, live_server, travel):
    page.goto(version_path(travel))
    page.get_by_text(FARE_RULE).click()
    expect(page.locator("mark")).to_have_text(FARE_RULE)
    expect(page).to_have_url(link_to(travel, FARE_RULE))

    for key in ("j", "j", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("mark")).to_have_text(RECEIPT_RULE)
    page.keyboard.press("c")
    expect(page.locator("#copy")).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == live_server.url + link_to(travel, RECEIPT_RULE)


def test_the_outline_follows_and_finding_leads_far_away(page):
    page.goto(version_path(handbook(12)))
    current = page.locator(".outline [aria-current]")
    expect(current).to_have_text("Chapter 0")
    page.get_by_role("heading", name="Part 2.1").evaluate("each => each.scrollIntoView()")
    expect(current).to_have_text("Part 2.1")
    page.get_by_role("link", name="Chapter 1", exact=True).click()
    expect(current).to_have_text("Chapter 1")
    page.get_by_role("link", name="Chapter 10").click()
    expect(page.get_by_role("heading", name="Chapter 10")).to_be_in_viewport()

    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.type("part 5.2")
    expect(page.locator("#found a")).to_have_count(1)
    page.locator("#found a").click()
    expect(page.locator("mark")).to_have_text("Part 5.2")
    expect(page.locator("mark")).to_be_in_viewport()


def test_the_original_page_keeps_the_passage(page):
    pages = [pdfs.lines(f"{topic} are repaid at cost.") for topic in pdfs.TOPICS]
    version = workspace.document("costs", bytes(pdfs.build(*pages).output()), suffix=".pdf")
    page.goto(link_to(version, "Meals are repaid"))
    page.keyboard.press("o")
    expect(page.locator(".printed path")).to_be_in_viewport()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("figcaption")).to_have_text("Page 4 of 4")
    page.get_by_label("Page").first.fill("3")
    page.get_by_role("button", name="Go").click()
    expect(page.locator("figcaption")).to_have_text("Page 3 of 4")
    page.get_by_role("link", name="Text", exact=True).click()
    expect(page.locator("mark")).to_have_text("Meals are repaid")


def test_a_librarian_regroups_dates_withdraws_and_voids(page, travel):
    page.goto("/library/travel/manage/")
    page.get_by_label("everyone").uncheck()
    page.get_by_label("compliance").check()
    page.get_by_role("button", name="Change groups").click()
    expect(page.get_by_role("status")).to_contain_text("may now be read by: compliance.")
    page.get_by_label("Review by").fill("2020-01-31")
    page.get_by_role("button", name="Set date").click()
    expect(page.get_by_text("Review is overdue")).to_be_visible()
    expect(page.get_by_role("button", name="withdraw")).to_have_count(0)
    page.get_by_text("Withdraw the document…").click()
    page.get_by_role("button", name="Yes, withdraw it").click()
    page.get_by_role("button", name="Reinstate").click()
    page.get_by_role("link", name=re.compile("^Versions")).click()
    page.get_by_text("Void this version").click()
    page.get_by_label("Why is it a mistake?").fill("A draft.")
    page.get_by_role("button", name="Void version 1").click()
    expect(page.get_by_text("by lead: A draft.")).to_be_visible()


def test_a_link_far_down_still_shows_the_version_and_its_standing(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(link_to(handbook(3), "Part 2.1"))
    expect(page.locator(".document")).not_to_be_in_viewport()
    for words in ("Version 1", "In force"):
        expect(page.locator(".tools").get_by_text(words)).to_be_in_viewport()
