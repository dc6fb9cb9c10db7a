from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.desk import decided, in_view


def tab_to(desk, control):
    for _ in range(30):
        if control.evaluate("(element) => element === document.activeElement"):
            return
        desk.page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {control}")


def test_with_shortcuts_off_tab_does_it_all_and_each_outcome_is_spoken(desk, claims):
    page = desk.page
    page.dispatch_event("#claim", "keydown", {"key": "ش", "code": "KeyA"})  # An Arabic layout.
    desk.expect_claim(claims[1])
    desk.settle().press("?")
    page.get_by_label("Use single-key shortcuts").uncheck()
    desk.press("Escape")
    expect(desk.claim).to_be_focused()

    page.set_viewport_size({"width": 1280, "height": 480})  # So that the form's buttons stick.
    page.reload()
    desk.settle().press("a", "s", "/", "?")
    expect(page.locator("kbd:visible")).to_have_count(0)
    tab_to(desk, desk.button("✕ Reject"))
    desk.press("Enter", "3", "Enter")
    expect(page.locator("#alarm")).to_contain_text("Not saved")
    desk.press("Space")
    for control in page.get_by_label("do not answer"), page.get_by_text("Only part of the claim"):
        tab_to(desk, control)
        assert in_view(control)
    assert violations(page) == []
    desk.correction.fill("Within 30 days of the trip.")
    desk.press("Enter")
    expect(page.locator("#announcer")).to_have_text("✓ Saved Claim 2 rejected")
    expect(desk.claim).to_be_focused()
    assert decided() == [(1, "accept"), (2, "reject")]

    page.goto(page.get_by_role("link", name="Open document").get_attribute("href"))
    expect(page.get_by_label("Use single-key shortcuts")).not_to_be_checked()
    page.keyboard.press("j")
    expect(page.locator(".text :focus")).to_have_count(0)
    tab_to(desk, page.locator(".text [data-start]").first)
