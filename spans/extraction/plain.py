"""Plain text: the decoded file, unchanged, with the structure that its lines make plain."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spans.extraction.decoding import decode
from spans.extraction.labels import BULLET, is_numbered_title, opens_item, section_depth
from spans.extraction.result import Block, Extracted, SourceRun

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_UNDERLINE = re.compile(r"={3,}|-{3,}")

Line = re.Match[str]


def extract_plain(data: bytes) -> Extracted:
    text, set_aside = decode(data)
    blocks = [block for lines in _stanzas(text) for block in _blocks(lines)]
    return Extracted(
        extractor="text/1",
        text=text,
        blocks=_without_lists_as_headings(text, blocks),
        source_runs=[SourceRun(0, len(text), 0, len(text))],
        set_aside=set_aside,
    )


def _stanzas(text: str) -> Iterator[list[Line]]:
    """The groups of lines between blank lines."""
    lines: list[Line] = []
    for line in _LINE.finditer(text):
        if lines and len(_LINE_BREAK.findall(text, lines[-1].end(), line.start())) > 1:
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines


def _blocks(lines: list[Line]) -> Iterator[Block]:
    first, *rest = lines
    if rest and _UNDERLINE.fullmatch(rest[0][0]):
        level = section_depth(first[0]) or (1 if rest[0][0].startswith("=") else 2)
        yield Block(first.start(), rest[0].end(), "heading", level)
        lines = rest[1:]
    elif is_numbered_title(first[0]) and (not rest or _follows_title(first[0], rest[0][0])):
        yield Block(first.start(), first.end(), "heading", section_depth(first[0]))
        lines = rest
    if lines:
        yield from _prose_and_items(lines)


def _follows_title(title: str, line: str) -> bool:
    """A wrapped clause fills its first line; a title stops well short of the next."""
    return len(title) < 0.6 * len(line) and (line[0].isupper() or section_depth(line) > 1)


def _prose_and_items(lines: list[Line]) -> Iterator[Block]:
    groups = [[lines[0]]]
    for previous, line in pairwise(lines):
        # Wrapping can put "(a)" or "30." at the start of a line in mid-sentence.
        may_break = previous[0][-1] in ".:;" or opens_item(groups[-1][0][0])
        labelled = opens_item(line[0]) or section_depth(line[0]) > 1
        if BULLET.match(line[0]) or (labelled and may_break):
            groups.append([])
        groups[-1].append(line)

    indents: list[int] = []
    for group in groups:
        start, end = group[0].start(), group[-1].end()
        if opens_item(group[0][0]):
            indent = _indent(group[0])
            indents = [*(outer for outer in indents if outer < indent), indent]
            yield Block(start, end, "item", len(indents))
        else:
            yield Block(start, end, "paragraph")


def _indent(line: Line) -> int:
    before = line.string[max(0, line.start() - 40) : line.start()]
    return len(before) - len(before.rstrip(" \t"))


def _without_lists_as_headings(text: str, blocks: list[Block]) -> list[Block]:
    """Numbered titles of one rank with nothing between them head nothing: they are a list."""
    listed = {
        block
        for pair in pairwise(blocks)
        if all(b.kind == "heading" and b.level == 1 and text[b.start].isdigit() for b in pair)
        for block in pair
    }
    return [block._replace(kind="item") if block in listed else block for block in blocks]
