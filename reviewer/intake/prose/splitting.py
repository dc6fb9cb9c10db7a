"""Prose as claims, stated limitations and connecting words. In doubt, a sentence is a claim."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise, zip_longest

from reviewer.intake.prose import wording
from reviewer.intake.prose.blocks import Block, Shape, cells_of, read_blocks
from reviewer.intake.prose.lead_ins import join_lead_ins
from reviewer.intake.prose.markers import Mark
from reviewer.intake.prose.parts import Part, Role
from reviewer.intake.prose.source_lists import only_names_a_source
from spans.sentences import sentence_ranges

MOST_PARTS = 1000

_UNDER_A_HEADER = [Shape.RULE, Shape.ROW]  # Twice over, that row heads a table of its own.
_DEFINITION = re.compile(r"\s*(?:\[\^[^\]]+\]:|\[\w+\]:)")
_ENTRY = re.compile(r"\s*(?:\[|[¹²³⁴-⁹]|https?://)")
_FULL_STOP = re.compile(r"(?<=\w)(?<!\.\w)(?<! al)\. +(?=[A-ZÀ-Þ])")
_YES_OR_NO = re.compile(r"\W*(?:yes|no)\W*", re.IGNORECASE)


def split_prose(text: str, marks: Sequence[Mark], known: Collection[str] = ()) -> list[Part]:
    """`known` is the sources' titles and text, which a list of sources may repeat."""
    cited_up_to = {mark.end for mark in marks}
    unread = _parts(text, read_blocks(text, marks), "\n".join(known).casefold(), cited_up_to)
    parts = list(islice(unread, MOST_PARTS))
    if next(unread, None):
        raise ValueError(f"the text has more than {MOST_PARTS:,} sentences")
    _cite(text, parts, marks)
    _reconsider(text, parts)
    join_lead_ins(parts)
    return parts


def _parts(text: str, blocks: list[Block], known: str, cited_up_to: set[int]) -> Iterator[Part]:
    header: list[str] = []
    in_sources = False
    for index, block in enumerate(blocks):
        ahead = [each.shape for each in blocks[index + 1 : index + 5]]
        is_entry = block.shape == Shape.ITEM or _ENTRY.match(text, block.start)
        name, _, named = block.words.partition(":")
        if (in_sources and is_entry) or _DEFINITION.match(text, block.start):
            yield _reference(block, block.words.lstrip(": "), known)
        elif in_sources := wording.opens_source_list(name):
            yield _reference(block, named, known)
        elif block.shape == Shape.ROW and ahead[:2] == _UNDER_A_HEADER != ahead[2:]:
            header = cells_of(block.words)
            yield _whole(block, Role.CONNECTING, block.words)
        elif block.shape == Shape.ROW:
            is_own_table = ahead[:1] == [Shape.RULE] and "|" in blocks[index + 1].words
            yield _whole(block, Role.CLAIM, _named_cells([] if is_own_table else header, block))
        elif block.shape == Shape.HEADING:
            is_title = wording.is_title(block.words)
            yield _whole(block, Role.CONNECTING if is_title else _role(block.words), block.words)
        elif block.shape == Shape.CODE:
            yield _whole(block, Role.CLAIM, block.words)
        elif block.shape != Shape.RULE:
            yield from _sentences(block, cited_up_to)


def _whole(block: Block, role: Role, text: str) -> Part:
    return Part(role, text, block.places[0], block.places[-1] + 1, block)


def _reference(block: Block, entry: str, known: str) -> Part:
    role = Role.REFERENCE if only_names_a_source(entry, known) else Role.CLAIM
    return _whole(block, role, block.words.lstrip(": "))


def _named_cells(header: list[str], row: Block) -> str:
    """A column of sources is left out where its markers were all that it held."""
    cells = zip_longest(header, cells_of(row.words), fillvalue="")
    said = (x for x in cells if x[1] or (x[0] and not wording.opens_source_list(x[0])))
    return "; ".join(": ".join(filter(None, x)) for x in said) or row.words


def _reconsider(text: str, parts: list[Part]) -> None:
    """Some words only connect in one answer, and assert in another."""
    if wording.is_in_another_language(text):
        doubted = [x for x in parts if not (x.is_header or wording.is_one_word(x.text))]
    elif all(part.role == Role.CONNECTING for part in parts):
        doubted = [part for part in parts if wording.is_assent(part.text)]
    else:
        return
    for part in doubted:
        if part.role == Role.CONNECTING:
            part.role = Role.CLAIM


def _sentences(block: Block, cited_up_to: set[int]) -> Iterator[Part]:
    ranges: list[tuple[int, int]] = []
    for start, end in _sentence_ranges(block, cited_up_to):
        # "Yes." means nothing without the sentence that explains it.
        is_explanation = ranges and _YES_OR_NO.fullmatch(block.words, *ranges[-1])
        ranges.append((ranges.pop()[0] if is_explanation else start, end))
    for start, end in ranges:
        words = block.words[start:end]
        yield Part(_role(words), words, block.places[start], block.places[end - 1] + 1, block)


def _sentence_ranges(block: Block, cited_up_to: set[int]) -> Iterator[tuple[int, int]]:
    """A missed full stop would let an uncited sentence pass on its neighbour's citation."""
    words, places = block.words, block.places
    ends = (
        stop.start() + 1
        for stop in _FULL_STOP.finditer(words)
        if not cited_up_to.isdisjoint(range(places[stop.start() - 1] + 1, places[stop.end()] + 1))
    )
    for start, end in pairwise([0, *ends, len(words)]):
        yield from ((start + a, start + b) for a, b in sentence_ranges(words[start:end]))


def _role(sentence: str) -> Role:
    if wording.is_limitation(sentence):
        return Role.LIMITATION
    is_label = sentence.rstrip("*_ ").endswith(":") and wording.is_title(sentence)
    return Role.CONNECTING if is_label or wording.is_connecting(sentence) else Role.CLAIM


def _cite(text: str, parts: list[Part], marks: Sequence[Mark]) -> None:
    """Whatever is cited is a claim."""
    starts, ends = [part.start for part in parts], [part.end for part in parts]
    for mark in marks if parts else ():
        if mark.is_marker:
            cited = _marked(text, parts, bisect_left(starts, mark.start), mark)
        else:
            reached = parts[bisect_right(ends, mark.start) : bisect_left(starts, mark.end)]
            reached = [part for part in reached if _shares_a_word(text, part, mark)]
            cited = [part for part in reached if part.role == Role.CLAIM] or reached
        for part in cited:
            part.citations += mark.citations
            part.role = Role.CONNECTING if part.is_header else Role.CLAIM


def _marked(text: str, parts: list[Part], following: int, mark: Mark) -> list[Part]:
    """The sentence that a marker is in or after or, if it opens a line, the one it is before."""
    index = max(following - 1, 0)
    if following < len(parts):
        after = parts[following]
        opens_line = after.block.start <= mark.start < after.block.places[0]
        if opens_line and not text.startswith(".", mark.end):
            index = following
    if parts[index].role != Role.REFERENCE:
        return [parts[index]]
    # "Source: [1]" under a sentence that cites nothing else.
    is_bare = wording.opens_source_list(parts[index].text)
    before = parts[index - 1 : index] if is_bare else []
    return [part for part in before if part.role == Role.CLAIM and not part.citations]


def _shares_a_word(text: str, part: Part, mark: Mark) -> bool:
    return any(map(str.isalnum, text[max(part.start, mark.start) : min(part.end, mark.end)]))
