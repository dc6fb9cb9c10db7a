"""Every relative link in the README and the docs leads to a file, and to a heading in it."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)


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
    files = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
    pages = {file: FENCED.sub("", file.read_text()) for file in files}
    anchors = {file: {"", *anchors_in(prose)} for file, prose in pages.items()}
    links = [(file, link) for file, prose in pages.items() for link in links_in(prose)]
    dead = []
    for file, link in links:
        target = (file.parent / unquote(link.path)).resolve() if link.path else file
        if not target.exists() or unquote(link.fragment) not in anchors.get(target, {""}):
            dead.append(f"{file.name}: {link.geturl()}")
    assert links
    assert not dead, "\n".join(dead)
