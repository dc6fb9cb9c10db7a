"""The bullets and clause numbers that open a line, in formats that have no markup."""

import re

# Word's first-level bullets lie in the private use area, and its second level is an "o".
BULLET = re.compile(r"[•●○◦▪■□‣∙➢✓\uf020-\uf0ff]\s*|[-–*+·]\s+|o\s+(?=[A-Z])")
ENUMERATOR = re.compile(r"(?:\((?:\d{1,3}|[a-zA-Z]|[ivx]+)\)|(?:\d{1,3}|[a-zA-Z]|[ivx]+)[.)])\s+")
SECTION_NUMBER = re.compile(r"((?:\d{1,2}|[A-H](?=\.\d))(?:\.\d{1,3})*)\.?\s+(?=[^\W\d_])")

_MAX_TITLE_WORDS = 12
_LEFTOVER = re.compile(r"^untitled|^microsoft \w+ - |^document ?\d*$|\.[a-z]{3,4}$", re.IGNORECASE)


def opens_item(line: str) -> bool:
    return bool(BULLET.match(line) or ENUMERATOR.match(line))


def section_depth(line: str) -> int:
    """3 for "4.9.1 Revocation", and 0 for a line that opens with no section number."""
    number = SECTION_NUMBER.match(line)
    return number[1].count(".") + 1 if number and not line[number.end()].islower() else 0


def is_numbered_title(line: str) -> bool:
    """A section number and a few words that neither end like a clause nor give a page."""
    return (
        section_depth(line) > 0
        and len(line.split()) <= _MAX_TITLE_WORDS
        and (line[-1].isalpha() or line[-1] == ")")
        and not line.endswith((" and", " or"))
    )


def unless_leftover(declared_title: str) -> str:
    """A file's properties often hold only its name, or what the program filled in."""
    return "" if _LEFTOVER.search(declared_title) else declared_title
