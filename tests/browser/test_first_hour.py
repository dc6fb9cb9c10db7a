from urllib.parse import urlsplit

from playwright.sync_api import expect

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.jobs import outbox
from tests.browser.desk import Desk, decided
from tests.intake.sheets import as_csv
from tests.spans import pdfs

RECEIPTS = "Receipts must be submitted within 30 days."
LEAVE = "Staff may carry over five days of leave."
SHEET = [
    ["Helpdesk answers, März"],
    [],
    ["Question", "What it said", "Context", "Document"],
    ["When are receipts due?", "Receipts are due in 30 days.", RECEIPTS, "Expenses.pdf"],
    ["Can I keep my café leave?", "You may carry over five days of leave.", "", "Leave.pdf"],
    ["Is this row finished?", "", "", ""],
]


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def pdf(name, *sentences):
    return file(name, bytes(pdfs.build(pdfs.lines(*sentences)).output()))


def test_from_an_empty_installation_to_a_decided_claim(window):
    page = window.new_page()
    page.goto(urlsplit(issue_link(actor=OPERATOR, person=None)).path)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Password").fill("a long invented phrase")
    page.keyboard.press("Enter")

    page.get_by_role("link", name="Add documents").click()
    page.wait_for_url("**/library/add/**")  # And for its scripts, which send the files.
    documents = [pdf("Expenses.pdf", RECEIPTS, "Keep a copy."), pdf("Leave.pdf", LEAVE)]
    page.set_input_files("#files", documents)
    expect(page.locator(".staged")).to_have_count(2)
    outbox.run_due()
    expect(page.locator("[data-reading]")).to_have_count(0)
    page.get_by_role("checkbox", name="everyone").check()
    page.get_by_role("button", name="Publish all").click()
    expect(page.locator("#announcer")).to_have_text("Published 2 files.")
    outbox.run_due()

    page.get_by_role("link", name="Back to first steps").click()
    expect(page.get_by_text("Done", exact=True)).to_have_count(1)
    page.get_by_role("link", name="Import a spreadsheet").click()
    page.get_by_label("File").set_input_files(file("answers.csv", as_csv(SHEET, ";", "cp1252")))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("No column holds the answer")).to_be_visible()
    page.wait_for_load_state()
    page.get_by_label("Column B").select_option("answer")
    expect(page.get_by_role("article", name="Row 4")).to_contain_text(RECEIPTS)
    expect(page.get_by_role("article", name="Row 5")).to_contain_text("café")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    outbox.run_due()
    expect(page.get_by_role("link", name="2 Queued")).to_be_visible()
    expect(page.get_by_role("link", name="When are receipts due?")).to_be_visible()
    expect(page.get_by_role("row", name="Unreadable")).to_contain_text("6")

    page.get_by_role("link", name="Back to first steps").click()
    page.get_by_label("Their name").fill("Grace")
    page.get_by_role("button", name="Make their link").click()
    expect(page.get_by_text("Done", exact=True)).to_have_count(3)
    invitation = urlsplit(page.locator(".secret").inner_text()).path

    window.clear_cookies()
    page.goto(invitation)
    page.get_by_label("New password", exact=True).fill("another invented phrase")
    page.get_by_label("New password confirmation").fill("another invented phrase")
    page.get_by_role("button", name="Save password").click()
    page.wait_for_url("**/review/")  # The keys work once its scripts have loaded.
    desk = Desk(page)
    expect(desk.marks).to_have_text(RECEIPTS)
    desk.settle().press("a")
    desk.press("1")
    expect(desk.marks).to_have_text(LEAVE)
    desk.settle().press("a")
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    assert decided() == [(1, "accept"), (1, "accept")]
