import os
import re
import shutil

import pytest
from django.conf import settings
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.browser.desk import Desk
from tests.needs import need
from tests.workspace import RECEIPT_RULE, claim, quoting

PATIENCE = 20_000  # Milliseconds. Only a failing test waits this long.

# What Chromium and htmx log about a refused, lost or superseded request.
FAILED_REQUEST = re.compile(
    r"Failed to load resource|Response Status Error Code|htmx:(afterRequest|sendError|sendAbort)"
)
RAISE_CSP_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) => {
    throw new Error(`CSP: ${event.violatedDirective} ${event.blockedURI}`);
})"""


@pytest.fixture(scope="package")
def chromium(django_db_setup):
    """Playwright leaves an event loop running in this thread, so it must end with the package."""
    # The shell is Chromium without its toolbars, which cost more to draw than our pages do.
    usual = shutil.which("chromium-headless-shell") or "chromium"
    path = shutil.which(os.environ.get("CLAIMDESK_CHROMIUM") or usual)
    need(path, "Chromium is neither on PATH nor in CLAIMDESK_CHROMIUM")
    expect.set_options(timeout=PATIENCE)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path)
        connections.close_all()  # Under a loop Django opens others, which would be left behind.


@pytest.fixture
def window(chromium, live_server):
    """Signed out. Any script error, missing asset or CSP violation fails the test."""
    window = chromium.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 720})
    window.set_default_timeout(PATIENCE)
    window.add_init_script(RAISE_CSP_VIOLATIONS)
    # Interception takes a moment to start, so a test's first route could miss its request.
    window.route("**/nothing", lambda route: route.abort())
    errors = []

    def on_console(message):
        is_asset = message.text.startswith("Failed") and "/static/" in message.location["url"]
        if message.type == "error" and (is_asset or not FAILED_REQUEST.match(message.text)):
            errors.append(message.text)

    window.on("console", on_console)
    window.on("weberror", lambda failure: errors.append(failure.error))
    yield window
    window.close()
    assert errors == []


@pytest.fixture
def open_tab(window, live_server):
    """Signs the window in as someone, and gives a blank tab."""

    def open_tab(person):
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": person.pages.cookies[name].value, "url": live_server.url}
        window.add_cookies([cookie])
        return window.new_page()

    return open_tab


@pytest.fixture
def open_desk(open_tab, reviewer):
    """Opens the review screen in a new tab."""

    def open_desk(person=reviewer):
        page = open_tab(person)
        page.goto("/review/")
        return Desk(page).settle()

    return open_desk


@pytest.fixture
def claims(helpdesk):
    return helpdesk.submit(
        claim("Any flight can be booked without approval."),
        claim("Receipts are due in 30 days.", quoting(RECEIPT_RULE)),
        claim("Client travel needs no approval."),
    )["claims"]


@pytest.fixture
def desk(claims, open_desk):
    """The review screen, at the first of three claims."""
    return open_desk()
