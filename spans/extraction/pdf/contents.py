"""Tables of contents.

A price list also has leaders and rising numbers, so a run of lines counts only if most of them
name a later heading and give the page that it is on.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spans.extraction.pdf.lines import Line

_MIN_ENTRIES = 3
_MAX_WRAPS = 2
_PAGE = re.compile(r"(?<=[ .…·_])(?:(\d{1,4})|[ivx]{1,6})$")
_LEADER = re.compile(r"(?:[.·_] ?){3}$|… ?$")
_CAPTION = re.compile(r"(?:tableof)?contents|listof(?:tables|figures)")
_NOT_WORDS = re.compile(r"[\W_]+")


class _Entry(NamedTuple):
    at: int  # Among the lines.
    name: str
    number: int  # 0 for the Roman numerals of the front matter.


def find_contents(lines: list[Line], page_count: int) -> set[Line]:
    runs = [run for run in _runs(lines, page_count) if len(run) >= _MIN_ENTRIES]
    if not runs:
        return set()
    places = defaultdict(list)
    for at in range(len(lines)):
        for stop in range(at + 1, min(at + _MAX_WRAPS + 1, len(lines)) + 1):
            places[_key(lines[at:stop])].append(at)
    return {line for run in runs for line in _confirmed(run, lines, places)}


def _runs(lines: list[Line], page_count: int) -> Iterator[list[_Entry]]:
    """Neighbouring lines that end in what could be page numbers, which never fall."""
    run: list[_Entry] = []
    for at, line in enumerate(lines):
        entry = _entry(at, line)
        if entry is None or entry.number > page_count:
            continue
        if run and (at - run[-1].at > _MAX_WRAPS + 1 or entry.number < run[-1].number):
            yield run
            run = []
        run.append(entry)
    yield run


def _entry(at: int, line: Line) -> _Entry | None:
    page = _PAGE.search(line.text)
    if page is None:
        return None
    name = line.text[: page.start()]
    stands_apart = line.outer_gaps is not None and line.outer_gaps[1] > line.size
    if (stands_apart or _LEADER.search(name)) and any(map(str.isalpha, name)):
        return _Entry(at, _plain(name), int(page[1] or 0))
    return None


def _confirmed(run: list[_Entry], lines: list[Line], places: dict[str, list[int]]) -> set[Line]:
    """The run's lines, from the first entry that names a heading to the last, and its caption."""
    named: list[int] = []
    offsets: Counter[int] = Counter()  # Covers and front matter shift every page number alike.
    for entry in run:
        for start in range(max(0, entry.at - _MAX_WRAPS), entry.at + 1):
            name = _key(lines[start : entry.at]) + entry.name
            if pages := {lines[at].page for at in places.get(name, ()) if at > run[-1].at}:
                named += range(start, entry.at + 1)
                offsets.update(page - entry.number for page in pages if entry.number)
                break
    agreeing = max(offsets.values(), default=0)
    rises = len({entry.number for entry in run} - {0}) > 1
    if not rises or agreeing < _MIN_ENTRIES or 2 * agreeing <= len(run):
        return set()
    first, last = min(named), max(named)
    named += [entry.at for entry in run if first < entry.at < last]
    if first and _CAPTION.fullmatch(_plain(lines[first - 1].text)):
        named.append(first - 1)
    return {lines[at] for at in named}


def _key(lines: list[Line]) -> str:
    return _plain("".join(line.text for line in lines))


def _plain(text: str) -> str:
    return _NOT_WORDS.sub("", text).casefold()
