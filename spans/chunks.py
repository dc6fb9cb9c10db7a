"""Finding a chunk from someone else's index, which may have a title added or a word cut in two."""

import re
from collections.abc import Callable, Iterator

from spans.lines import Range

Finder = Callable[[str], list[Range]]  # Gives each place of a quote in one text.

LONGEST_TITLE = 120
LONGEST_WORD = 40
FEWEST_WORDS_TO_TRIM = 6

_TITLE = re.compile(rf"\s*[^\n]{{0,{LONGEST_TITLE}}}[^\n.!?:;。！？\s][ \t\r]*\n")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"(\S+)\s+$"), re.compile(r"\s+(\S+)")


def find_whole(chunk: str, find: Finder) -> list[Range]:
    return next(filter(None, map(find, _with_and_without_title(chunk))), [])


def find_cut(chunk: str, text: str, find: Finder) -> list[Range]:
    """Where the chunk stands in `text` if its first or last word is only part of one."""
    found = (list(_with_cut_ends(body, text, find)) for body in _with_and_without_title(chunk))
    return next(filter(None, found), [])


def inner_words(chunk: str) -> str:
    """The chunk without the two words that may have been cut."""
    if len(chunk.split(maxsplit=FEWEST_WORDS_TO_TRIM)) < FEWEST_WORDS_TO_TRIM:
        return chunk
    return chunk.split(maxsplit=1)[1].rsplit(maxsplit=1)[0]


def _with_and_without_title(chunk: str) -> Iterator[str]:
    yield chunk
    title = _TITLE.match(chunk)
    # A line in the middle of a sentence is no title, and dropping it could hide an edit.
    if title and (body := chunk[title.end() :].strip()) and not body[0].islower():
        yield body


def _with_cut_ends(chunk: str, text: str, find: Finder) -> Iterator[Range]:
    """The range takes in the whole of a word that was cut."""
    inner = inner_words(chunk)
    if inner == chunk:
        return
    first, last = chunk.split(maxsplit=1)[0], chunk.rsplit(maxsplit=1)[1]
    for start, end in find(inner):
        before = _WORD_BEFORE.search(text, max(start - LONGEST_WORD, 0), start)
        after = _WORD_AFTER.match(text, end)
        if not (before and after and before[1].endswith(first) and after[1].startswith(last)):
            continue
        lost = before[1].removesuffix(first) + after[1].removeprefix(last)
        if not any(character.isdigit() for character in lost):  # 5% is never 25%.
            yield before.start(), after.end()
