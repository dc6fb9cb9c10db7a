"""The review screen as a browser would read it."""

import re
from html.parser import HTMLParser

HTMX = {"HX-Request": "true"}


class Screen(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.claim_id = None
        self.fields = {}
        self.marks = []  # The marked text of each citation.
        self._marking = False
        self._textarea = None
        self.html = response.content.decode()
        # A browser turns literal line ends into line feeds before it parses.
        self.feed(re.sub("\r\n?", "\n", self.html))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.claim_id = attributes.get("data-claim-id", self.claim_id)
        if "exhibit" in attributes.get("class", "").split():
            self.marks.append("")
        elif tag == "mark":
            self._marking = True
        elif tag == "textarea":
            self._textarea = attributes["name"]
            self.fields[self._textarea] = ""
        elif tag == "input" and (attributes.get("type") == "hidden" or "checked" in attributes):
            self.fields[attributes["name"]] = attributes.get("value", "on")

    def handle_endtag(self, tag):
        if tag == "mark":
            self._marking = False
        elif tag == "textarea":
            self._textarea = None

    def handle_data(self, data):
        if self._marking:
            self.marks[-1] += data
        if self._textarea:
            self.fields[self._textarea] += data


def open_claim(member, claim):
    response = member.pages.get(f"/review/claims/{claim['id']}/")
    assert response.status_code == 200, response.content
    return Screen(response)


def press(member, screen, verdict, **typed):
    form = screen.fields | {"verdict": verdict, **typed}
    return member.pages.post(f"/review/claims/{screen.claim_id}/decide/", form, headers=HTMX)
