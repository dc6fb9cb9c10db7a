"""The review screen, as a reviewer handles it."""

from contextlib import contextmanager

from playwright.sync_api import expect

from reviewer.review.models import Decision

# Wholly inside the window and every pane that scrolls it, and with nothing drawn over it.
IS_IN_VIEW = """(element) => [...element.getClientRects()].every((box) =>
    [box.top + 4, box.bottom - 4].every((y) =>
        element.contains(document.elementFromPoint(box.left + box.width / 2, y))))"""


class Desk:
    def __init__(self, page):
        self.page = page
        self.claim = page.locator("[data-claim-id]")
        self.status = page.locator("#status")
        self.correction = page.get_by_label("What should it say?")
        self.note = page.get_by_label("What should the leads look at?")
        self.search = page.get_by_label("Search the library")
        self.marks = page.locator("mark")

    def settle(self):
        expect(self.page.locator("#desk:not([aria-busy])")).to_be_attached()
        return self

    def press(self, *keys):
        """Each key once the screen has answered the one before."""
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def type(self, text):
        """Faster than any person, and without looking up."""
        self.page.keyboard.type(text)
        self.settle()

    def hold(self, key):
        for _ in range(4):
            self.page.keyboard.down(key)
            self.settle()
        self.page.keyboard.up(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def click(self, name):
        self.button(name).click()
        self.settle()

    def option(self, sentence):
        return self.page.get_by_role("checkbox", name=sentence)

    def expect_claim(self, claim):
        expect(self.claim).to_have_attribute("data-claim-id", claim["id"])

    def expect_saved(self):
        expect(self.status).to_contain_text("✓ Saved")

    def expect_not_saved(self, cause):
        expect(self.status).to_contain_text("✕ Not saved")
        expect(self.status).to_contain_text(cause)

    @contextmanager
    def slow(self, address):
        """No such request is answered until the block ends."""
        held, is_slow = [], True
        self.page.route(address, lambda route: held.append(route) if is_slow else route.fallback())
        yield
        is_slow = False
        for route in held:
            route.fallback()
        self.settle()

    def lose_next_reply(self, address):
        """The server acts on the request, and the browser never hears of it."""

        def lose(route):
            route.fetch()
            route.abort()

        self.page.route(address, lose, times=1)


def in_view(locator):
    expect(locator).to_be_visible()
    return locator.evaluate(IS_IN_VIEW)


def decided():
    """The verdicts that stand, by the number of their claim."""
    standing = Decision.objects.standing().order_by("decided_at")
    return list(standing.values_list("claim__number", "verdict"))


def the_decision():
    return Decision.objects.get()
