"""A lead uploads new answers, settles what is unclear, and then has Ask answer."""

from django.conf import settings
from playwright.sync_api import expect

from reviewer.jobs import outbox
from tests.evalset.test_runs import DUE, VAGUE_DUE, jsonl, reject, snapshot
from tests.workspace import RECEIPT_RULE


def test_from_an_upload_to_a_settled_run(window, live_server, helpdesk, lead):
    reject(helpdesk, lead, DUE, "Submit receipts in 60 days.", RECEIPT_RULE, RECEIPT_RULE)
    snapshot()
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}
    window.add_cookies([cookie])
    page = window.new_page()
    page.goto("/runs/?snapshot=v1")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the questions").click()
    assert DUE in download.value.path().read_text()

    file = {"name": "new.jsonl", "mimeType": "text/plain", "buffer": jsonl(VAGUE_DUE).encode()}
    page.get_by_label("New answers").set_input_files(file)
    page.get_by_role("button", name="Judge these answers").click()
    page.get_by_role("link", name="Settle the unclear ones").click()
    page.get_by_role("button", name="It passes").click()
    expect(page.get_by_text("No case failed.")).to_be_visible()

    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_text("1 passed")).to_be_visible()
    page.get_by_role("button", name="Let Ask answer").click()
    expect(page.get_by_text("0 of 1 case judged")).to_be_visible()
    outbox.run_due()
    expect(page.get_by_text("No case failed.")).to_be_visible()
