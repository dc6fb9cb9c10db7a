"""Running headers, running footers and page numbers.

Losing a line of content is far worse than keeping a header, so a line must lie in a margin, stand
clear of the body, and recur at the same height on other pages.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from spans.extraction.pdf.lines import Line, Page

_MARGIN = 0.1
_PAGE_NUMBER_MARGIN = 0.2
_SLUG_MARGIN = 0.05
_MAX_LINES = 4
_DRIFT = 4  # Points by which a running line may move from page to page.

_BARE_NUMBER = re.compile(
    r"[-–—\s]*(?:page )?(?:(?:\d\d?|[a-z])-)?(\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?[-–—\s]*", re.I
)
_NUMBER = re.compile(r"\b\d{1,6}\b")
_NAMED_PAGE = re.compile(r"\bpage (\d{1,4})\b", re.I)
_DIGITS = re.compile(r"\d+")
_ROMAN = {"i": 1, "v": 5, "x": 10}

Pattern = tuple[str, int | None]


def find_furniture(pages: list[Page], body_size: float) -> dict[Line, str]:
    """The lines that belong to the page rather than to the document, each with its kind."""
    upright = [[line for line in page.lines if not line.sideways] for page in pages]
    lines = [line for page in upright for line in page]
    outlying = {line for page in upright for line in _outlying(page)}
    recurring: dict[Pattern, list[Line]] = defaultdict(list)
    for line in lines:
        for pattern in _patterns(line, body_size):
            recurring[pattern].append(line)

    pages_needed = 2 if len(pages) <= 3 else 3
    furniture: dict[Line, str] = {}
    for (wording, offset), alike in recurring.items():
        for level in _by_height(alike):
            # A full page can crowd its footer, so it is enough that most stand clear.
            clear_on = {line.page for line in level if line in outlying}
            if 2 * len(clear_on) < len(level):
                continue
            if wording and len(clear_on) >= pages_needed:
                furniture |= {line: _running_kind(line) for line in level}
            elif not wording and (len(clear_on) > 1 or (offset == 0 and _in_margin(level[0]))):
                furniture |= dict.fromkeys(level, "page_number")
    return _without_body_lines(furniture, lines) | _along_the_edge(pages, pages_needed)


def _along_the_edge(pages: list[Page], pages_needed: int) -> dict[Line, str]:
    """A printer's or a library's stamp, running up the side of the page."""
    stamps = [
        line
        for page in pages
        for line in page.lines
        if line.sideways and min(*line.box[2:], 1 - line.box[0], 1 - line.box[1]) < _MARGIN
    ]
    pages_with = Counter(text for text, _ in {(line.text, line.page) for line in stamps})
    return {line: "running_header" for line in stamps if pages_with[line.text] >= pages_needed}


def _without_body_lines(furniture: dict[Line, str], lines: list[Line]) -> dict[Line, str]:
    """Where pages mostly have content, a line that recurs does so by chance."""
    content_by_height = Counter(round(_from_edge(line)) for line in lines if line not in furniture)
    running_by_height = Counter(round(_from_edge(line)) for line in furniture)
    return {
        line: kind
        for line, kind in furniture.items()
        if kind == "page_number"
        or content_by_height[height := round(_from_edge(line))] < running_by_height[height]
    }


def _outlying(lines: list[Line]) -> Iterator[Line]:
    """The few lines at the top and at the bottom that white space parts from the rest."""
    downwards = sorted(lines, key=lambda line: line.top)
    for inwards in (downwards, downwards[::-1]):
        pairs = enumerate(pairwise(inwards[: _MAX_LINES + 1]), start=1)
        yield from inwards[: max((count for count, pair in pairs if _apart(*pair)), default=0)]
    if len(lines) == 1 and _BARE_NUMBER.fullmatch(lines[0].text):
        yield lines[0]


def _apart(a: Line, b: Line) -> bool:
    """A table's repeated header is content, however well its cells are padded."""
    gap = max(a.top - b.bottom, b.top - a.bottom)
    return gap > (2 if a.has_cells and b.has_cells else 0.7) * min(a.size, b.size)


def _in_margin(line: Line, margin: float = _MARGIN) -> bool:
    return min(line.bottom, line.page_height - line.top) < margin * line.page_height


def _patterns(line: Line, body_size: float) -> Iterator[Pattern]:
    """What would be the same on other pages: the wording, and a number's offset from the page's."""
    if bare := _BARE_NUMBER.fullmatch(line.text):
        if _in_margin(line, _PAGE_NUMBER_MARGIN):
            yield "", _value(bare[1]) - line.page
    elif _in_margin(line) and line.size < 1.3 * body_size:
        yield line.text, None
        if line.size < 0.8 * body_size and _in_margin(line, _SLUG_MARGIN):
            yield _NUMBER.sub("#", line.text), None  # A printer's slug, with times and counters.
        if named := _NAMED_PAGE.search(line.text):  # Other counters may run beside the page's.
            yield _DIGITS.sub("#", line.text), int(named[1]) - line.page
        for number in _NUMBER.finditer(line.text):
            before, after = line.text[: number.start()], line.text[number.end() :]
            if _may_number_page(line, before, after, body_size):
                yield f"{before}#{after}", int(number[0]) - line.page
                if _stands_apart(line, before, after, 3):
                    yield "#", int(number[0]) - line.page  # Beside the current chapter's name.


def _may_number_page(line: Line, before: str, after: str, body_size: float) -> bool:
    """One article to a page makes "Article 3" count like a page number, but it is content."""
    if before.lower().endswith(("page ", "p. ", "| ", "- ", "– ", "— ")):
        return True
    is_small = line.size < body_size and not line.bold
    return _stands_apart(line, before, after, 1) or (is_small and not (before and after))


def _stands_apart(line: Line, before: str, after: str, ems: float) -> bool:
    """Whether a number is at one end of its line, with that much white space beside it."""
    if not line.outer_gaps or (before and after):
        return False
    return line.outer_gaps[-1 if before else 0] > ems * line.size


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
