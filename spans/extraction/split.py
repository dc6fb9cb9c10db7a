"""From an extraction's blocks to the pieces that can be cited."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spans.extraction.result import Block, BlockKind, Extracted, PageRun
from spans.sentences import bounded_ranges, sentence_ranges

_PROSE = ("paragraph", "item", "footnote")
_MAX_HEADING_LENGTH = 120


class Piece(NamedTuple):
    start: int
    end: int
    block: int
    kind: BlockKind
    level: int
    page: int | None
    section: str


def split_spans(extracted: Extracted) -> list[Piece]:
    """Headings, sentences and table rows, in order, with only whitespace between them."""
    pieces = []
    for index, (block, section) in enumerate(_with_sections(extracted)):
        for start, end in _ranges(extracted.text, block):
            page = _page_at(extracted.page_runs, start)
            pieces.append(Piece(start, end, index, block.kind, block.level, page, section))
    return pieces


def _ranges(text: str, block: Block) -> Iterable[tuple[int, int]]:
    if block.kind not in _PROSE:
        return bounded_ranges(text, block.start, block.end)
    sentences = sentence_ranges(text[block.start : block.end])
    return [(block.start + start, block.start + end) for start, end in sentences]


def _page_at(runs: list[PageRun], offset: int) -> int | None:
    return runs[bisect_right(runs, offset, key=lambda run: run.start) - 1].page if runs else None


def _with_sections(extracted: Extracted) -> Iterator[tuple[Block, str]]:
    title = _title_heading(extracted)
    path: dict[int, str] = {}
    section = ""
    for block in extracted.blocks:
        if block.kind == "heading" and block != title:
            path = {level: name for level, name in path.items() if level < block.level}
            path[block.level] = _shortened(_name(extracted.text, block))
            section = " › ".join(path.values())
        yield block, section


def _title_heading(extracted: Extracted) -> Block | None:
    """A first heading that alone has the top rank and repeats the title tells no section apart."""
    headings = [block for block in extracted.blocks if block.kind == "heading"]
    if not headings or any(other.level <= headings[0].level for other in headings[1:]):
        return None
    is_title = _name(extracted.text, headings[0]).casefold() == extracted.title.casefold()
    return headings[0] if is_title else None


def _name(text: str, heading: Block) -> str:
    words = text[heading.start : heading.end].split()
    is_underlined = len(words) > 1 and not words[-1].strip("=-")
    return " ".join(words[:-1] if is_underlined else words)


def _shortened(name: str) -> str:
    return name if len(name) <= _MAX_HEADING_LENGTH else name[: _MAX_HEADING_LENGTH - 1] + "…"
