"""Following links from page to page, and reading each for planted markup."""

import re
from collections import Counter, deque
from functools import cached_property
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit

from django.urls import resolve

from tests.answers.helpers import rolled_back
from tests.faults.access.calls import API, _plain
from tests.faults.planting import MARKUP

ADDRESSES = ("href", "src", "action", "formaction", "hx-get", "hx-post")
SHOWN = re.compile(rf"(?<![a-z])([a-z]++){re.escape(MARKUP).replace(' ', ' ?')}", re.IGNORECASE)
DOWNLOAD = re.compile(r"[?&]download=|/export/")
VISITS = 3  # To one route without a query. Each of its parameters gets one more.


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.faults, self.links, self.texts, self.drawn, self._in_svg = [], [], [], [], False
        self.feed(html)
        if "<zz" in html.lower():  # Also where this parser would not take it for an element.
            self.faults.append(html[(at := html.lower().index("<zz")) - 80 : at + 20])

    def handle_starttag(self, tag, attributes):
        self._in_svg |= tag == "svg"
        if tag == "dd":  # Or its first word would run on from the term.
            self.texts.append(" ")
        for name, value in attributes:
            self.texts.append(f" {value} ")
            is_address = name in ADDRESSES and value
            if name == "zz" or (is_address and urlsplit(value).scheme not in ("", "http", "https")):
                self.faults.append(self.get_starttag_text())
            if is_address and name in ("href", "hx-get"):
                self.links.append(value)

    def handle_endtag(self, tag):
        self._in_svg &= tag != "svg"

    def handle_data(self, data):
        self.texts.append(data)
        self.drawn += SHOWN.findall(data) if self._in_svg else []

    @cached_property
    def shown(self):
        return {field.lower() for field in SHOWN.findall("".join(self.texts))}


def walk(client, addresses):
    """Follows links, those of pages with something planted first."""
    waiting, seen, visits = deque(addresses), set(), Counter()
    while waiting:
        parts = urlsplit(address := waiting.popleft().partition("#")[0])
        if parts.netloc or address in seen or address.startswith(("/static/", API)):
            continue
        if DOWNLOAD.search(address):
            continue
        seen.add(address)
        route = _plain(resolve(unquote(parts.path)).route)
        kinds = [(route, name) for name in re.findall(r"(\w+)=", parts.query)] or [route]
        if address not in addresses:
            if all(visits[kind] >= (1 if parts.query else VISITS) for kind in kinds):
                continue
            visits.update(kinds)
        with rolled_back():
            response = client.get(address, follow=False)
        if response.get("Location"):
            waiting.append(response["Location"])
        page = Page(response.getvalue().decode() if "html" in response["Content-Type"] else "")
        yield address, response, page
        links = [urljoin(address, link) for link in page.links]
        waiting.extendleft(reversed(links)) if page.shown else waiting.extend(links)
