from urllib.parse import urlsplit

from playwright.sync_api import expect

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from tests.browser.desk import Desk, the_decision


def test_a_link_signs_in_once_and_leads_to_the_first_claim(window, claims, reviewer):
    link = urlsplit(issue_link(actor=OPERATOR, person=reviewer.actor)).path
    desk = Desk(window.new_page())
    desk.page.goto(link)
    desk.expect_claim(claims[0])
    desk.settle().press("a")
    assert the_decision().reviewer == reviewer.actor

    window.clear_cookies()
    desk.page.goto(link)
    expect(desk.page.get_by_text("This link has been used")).to_be_visible()
