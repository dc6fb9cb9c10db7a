"""The README and the manual: their links lead somewhere, and their examples work."""

import re
import shutil
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.needs import need
from tests.site.examples import BLOCK, Reader, blocks_in, fits
from tests.site.installation import CHECKOUT, Installation

PAGES = [*sorted(CHECKOUT.glob("*.md")), *sorted(CHECKOUT.glob("docs/*.md"))]


def links_in(prose):
    addresses = re.findall(r"\]\(([^\s)]+)", re.sub(r"`[^`]*`", "", prose))
    return [link for link in map(urlsplit, addresses) if not link.scheme]


def anchors_in(prose):
    """As GitHub makes them. A heading that repeats another gets a number."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.+)", prose, re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def test_no_link_is_dead():
    pages = {file.resolve(): BLOCK.sub("", file.read_text()) for file in PAGES}
    anchors = {file: {"", *anchors_in(prose)} for file, prose in pages.items()}
    links = [(file, link) for file, prose in pages.items() for link in links_in(prose)]
    dead = []
    for file, link in links:
        target = (file.parent / unquote(link.path)).resolve() if link.path else file
        if not target.exists() or unquote(link.fragment) not in anchors.get(target, {""}):
            dead.append(f"{file.name}: {link.geturl()}")
    assert links
    assert not dead, "\n".join(dead)


def test_the_examples_work_in_order_on_one_installation(tmp_path):
    need(shutil.which("curl") and shutil.which("jq"), "curl or jq is not installed")
    with Reader(Installation(tmp_path)) as reader:
        for page in PAGES:
            for block in blocks_in(page.read_text()):
                print(f"{page.name}, line {block.line}")  # A failure's last line says where.
                reader.follow(block)


@pytest.mark.parametrize(
    "page",
    [
        "```yaml\nunmarked: true\n```",
        "<!-- not run: -->\n```sh\ntrue\n```",
        "```sh\nfalse | cat\ntrue\n```",
        "<!-- exits with 1 -->\n```sh\ntrue\n```",
        '```sh\necho {}\n```\n```json\n{"gone": null}\n```',
    ],
)
def test_an_example_that_is_stale_or_unmarked_fails(tmp_path, page):
    with Reader(Installation(tmp_path)) as reader, pytest.raises(AssertionError):
        list(map(reader.follow, blocks_in(page)))


def test_a_reply_may_have_more_than_is_shown_but_nothing_else():
    assert fits({"a": [{"b": "x…"}]}, {"a": [{"b": "xy", "c": 1}], "d": 2})
    assert not any(map(fits, ["x…", "…", [], 1], ["yx", None, [1], True]))
