"""Running headers, running footers and page numbers.

Losing a line of content is far worse than keeping a header, so a line must lie in a margin, stand
clear of the body, and recur at the same height on other pages.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from spans.extraction.pdf.reading import Line, Page

_MARGIN = 0.12
_PAGE_NUMBER_MARGIN = 0.2
_MAX_LINES = 4
_DRIFT = 4  # Points by which a running line may move from page to page.

_BARE_NUMBER = re.compile(
    r"[-–—\s]*(?:page )?(\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—\s]*", re.I
)
_NUMBER = re.compile(r"\b\d{1,6}\b")
_ROMAN = {"i": 1, "v": 5, "x": 10}

Pattern = tuple[str, int | None]


def find_furniture(pages: list[Page], body_size: float) -> dict[Line, str]:
    """The lines that belong to the page rather than to the document, each with its kind."""
    recurring: dict[Pattern, list[Line]] = defaultdict(list)
    for page in pages:
        for line in _outlying(page.lines):
            for pattern in _patterns(line, body_size):
                recurring[pattern].append(line)

    pages_needed = 2 if len(pages) <= 3 else 3
    furniture = {}
    for (wording, offset), lines in recurring.items():
        for level in _by_height(lines):
            if not wording and (offset == 0 or len(level) > 1):
                furniture |= dict.fromkeys(level, "page_number")
            elif wording and len({line.page for line in level}) >= pages_needed:
                furniture |= {line: _running_kind(line) for line in level}
    return furniture


def _outlying(lines: list[Line]) -> Iterator[Line]:
    """The few lines at the top and at the bottom that white space parts from the rest."""
    downwards = sorted(lines, key=lambda line: line.top)
    for inwards in (downwards, downwards[::-1]):
        outer: list[Line] = []
        for count, line in enumerate(inwards[1 : _MAX_LINES + 1], start=1):
            previous = inwards[count - 1]
            gap = max(line.top - previous.bottom, previous.top - line.bottom)
            if gap > 0.7 * min(line.size, previous.size):
                outer = inwards[:count]
        yield from outer
    if len(lines) == 1 and _BARE_NUMBER.fullmatch(lines[0].text):
        yield lines[0]


def _patterns(line: Line, body_size: float) -> Iterator[Pattern]:
    """What would be the same on other pages: the wording, and a number's offset from the page's."""
    from_edge = min(line.bottom, line.page_height - line.top) / max(line.page_height, 1)
    if bare := _BARE_NUMBER.fullmatch(line.text):
        if from_edge < _PAGE_NUMBER_MARGIN:
            yield "", _value(bare[1]) - line.page
    elif from_edge < _MARGIN and line.size < 1.2 * body_size:
        yield line.text, None
        for number in _NUMBER.finditer(line.text):
            before, after = line.text[: number.start()], line.text[number.end() :]
            if _may_number_page(line, before, after, body_size):
                yield f"{before}#{after}", int(number[0]) - line.page


def _may_number_page(line: Line, before: str, after: str, body_size: float) -> bool:
    """One article to a page makes "Article 3" count like a page number, but it is content."""
    if before.lower().endswith(("page ", "p. ", "| ", "- ", "– ", "— ")):
        return True
    if not line.gaps or (before and after):
        return False
    stands_apart = line.gaps[-1 if before else 0] > line.size
    return stands_apart or (line.size < body_size and not line.bold)


def _by_height(lines: list[Line]) -> Iterator[list[Line]]:
    level: list[Line] = []
    for line in sorted(set(lines), key=_from_edge):
        if level and _from_edge(line) - _from_edge(level[0]) > _DRIFT:
            yield level
            level = []
        level.append(line)
    yield level


def _from_edge(line: Line) -> float:
    """Negative from the bottom, so that a footer matches across pages of different heights."""
    return line.top if line.top < line.page_height / 2 else line.top - line.page_height


def _running_kind(line: Line) -> str:
    return "running_header" if _from_edge(line) >= 0 else "running_footer"


def _value(numeral: str) -> int:
    if numeral.isdecimal():
        return int(numeral)
    digits = [_ROMAN.get(letter, 1) for letter in numeral.lower()]
    return sum(-d if d < max(digits[at:]) else d for at, d in enumerate(digits))
