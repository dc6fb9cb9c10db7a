from playwright.sync_api import expect

from reviewer.jobs import outbox
from tests import workspace
from tests.review.auditing import approve, lower_the_fare
from tests.workspace import FARE_RULE


def test_an_auditor_verifies_and_takes_away_the_evidence(
    window, live_server, settings, helpdesk, reviewer, tmp_path
):
    approve(helpdesk.submit(), reviewer)
    lower_the_fare()
    name = settings.SESSION_COOKIE_NAME
    session = workspace.person("auditor", "auditor").pages.cookies[name].value
    window.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    page = window.new_page()

    page.goto("/audit/")
    page.get_by_role("button", name="Verify").click()
    expect(page.locator("#verification")).to_contain_text("Waiting to start")
    outbox.run_due()
    expect(page.locator("#verification")).to_contain_text("Nothing was altered")

    page.get_by_role("link", name="Releasable by day").click()
    expect(page.locator("tbody")).to_contain_text("reviewer")
    page.get_by_role("link", name="Do I need approval to fly?").click()
    expect(page.locator(".timeline")).to_contain_text("Release stopped")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the evidence file").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(file.as_uri())
    expect(page.locator("mark")).to_have_text(FARE_RULE)
    expect(page.locator("mark")).to_have_css("font-weight", "700")
    assert requested == [file.as_uri()]
