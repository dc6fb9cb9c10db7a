"""A stretch of the new version, with what was removed and added shown in place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from spans.comparison.result import Change, Fate, Trace
from spans.comparison.wording import Word, edits, words_in
from spans.extraction.labels import opens_item
from spans.lines import Line, Range

State = Literal["same", "removed", "added"]


class Run(NamedTuple):
    state: State
    text: str
    marked: bool = False


@dataclass(frozen=True)
class RedBlock:
    first: Line  # Of the old version if the whole block was removed.
    runs: list[Run]
    in_cited_section: bool

    @property
    def kind(self) -> str:
        return self.first.kind

    @property
    def depth(self) -> int:
        return min(self.first.level, 4)

    @property
    def needs_bullet(self) -> bool:
        return self.kind == "item" and not opens_item(self.first.text)


class _Piece(NamedTuple):
    """Part of one line: an old line if it was removed, or else a new one."""

    state: State
    line: Line
    start: int
    end: int
    lead: str  # What parts it from the word before.
    source: Line | None = None  # The old line, for words that a change left standing.


def redline(
    old: Sequence[Line],
    new: Sequence[Line],
    changes: Sequence[Change],
    *,
    passage: Trace | None = None,
) -> list[RedBlock]:
    """`new` is contiguous, and `changes` are those in it, as found by `changes_in`.

    `old` holds the changes' lines and, to tell a removed sentence from a removed paragraph,
    their neighbours. The passage is marked in both of its wordings.
    """

    def is_marked(piece: _Piece) -> bool:
        if passage is None:
            return False
        if piece.state == "removed":
            return bool(lines_in([piece.line], passage.old))
        if passage.fate == Fate.REMOVED:
            return bool(piece.source and lines_in([piece.source], passage.old))
        return bool(lines_in([piece.line], passage.new))

    pieces = list(_pieces(old, new, changes))
    placed = list(zip(_hosts(pieces, old), pieces, strict=True))
    cited = {host.line.section for host, piece in placed if is_marked(piece)}
    blocks = []
    for _, group in groupby(placed, key=lambda x: (x[0].state == "removed", x[0].line.block)):
        hosts, own = zip(*group, strict=True)
        first = hosts[0].line
        runs = _runs(own, [is_marked(piece) for piece in own])
        blocks.append(RedBlock(first, runs, not cited or first.section in cited))
    return blocks


def lines_in(lines: Sequence[Line], place: Range) -> Sequence[Line]:
    first = bisect_right(lines, place[0], key=lambda line: line.end)
    return lines[first : bisect_left(lines, place[1], key=lambda line: line.start)]


def changes_in(changes: Sequence[Change], place: Range) -> list[int]:
    """Their indices. A removal at either edge counts."""
    low, high = place
    first = bisect_left(changes, low, key=lambda change: change.new[1])
    return [
        at
        for at in range(first, bisect_right(changes, high, key=lambda change: change.new[0]))
        if (new := changes[at].new)[0] == new[1] or (new[0] < high and new[1] > low)
    ]


def _pieces(
    old: Sequence[Line], new: Sequence[Line], changes: Sequence[Change]
) -> Iterator[_Piece]:
    done = 0
    for change in changes:
        yield from (_whole("same", line) for line in lines_in(new, (done, change.new[0])))
        yield from _compared(lines_in(old, change.old), lines_in(new, change.new))
        done = change.new[1]
    yield from (_whole("same", line) for line in new if line.start >= done)


def _whole(state: State, line: Line) -> _Piece:
    return _Piece(state, line, 0, len(line.text), "")


def _compared(old: Sequence[Line], new: Sequence[Line]) -> Iterator[_Piece]:
    if not (old and new):
        yield from (_whole("removed" if old else "added", line) for line in old or new)
        return
    old_words, new_words = _words(old), _words(new)

    def kept(part: range, shift: int) -> Iterator[_Piece]:
        for sentence, group in groupby(part, key=lambda at: old_words[at + shift].sentence):
            for piece in _cut("same", new, new_words, list(group)):
                yield piece._replace(source=old[sentence])

    done = 0
    for olds, news in edits(old_words, new_words):
        yield from kept(range(done, news.start), olds.start - news.start)
        both = [*_cut("removed", old, old_words, olds), *_cut("added", new, new_words, news)]
        # First finish the sentence under way, then whole sentences, then begin the next.
        yield from sorted(both, key=lambda x: 0 if x.start else 1 + (x.end < len(x.line.text)))
        done = news.stop
    yield from kept(range(done, len(new_words)), len(old_words) - len(new_words))


def _words(lines: Sequence[Line]) -> list[Word]:
    return [
        word
        for at, line in enumerate(lines)
        for word in words_in(line.text, at) or [Word("", 0, len(line.text), at)]
    ]


def _cut(
    state: State, lines: Sequence[Line], words: list[Word], part: Sequence[int]
) -> Iterator[_Piece]:
    for sentence, group in groupby(part, key=lambda at: words[at].sentence):
        line, own = lines[sentence], list(group)
        opens = own[0] == 0 or words[own[0] - 1].sentence != sentence
        closes = own[-1] + 1 == len(words) or words[own[-1] + 1].sentence != sentence
        start = 0 if opens else words[own[0]].start
        lead = "" if opens else line.text[words[own[0] - 1].end : start]
        yield _Piece(state, line, start, len(line.text) if closes else words[own[-1]].end, lead)


def _hosts(pieces: Sequence[_Piece], old: Sequence[Line]) -> list[_Piece]:
    """For each piece, one whose block it is shown in. Removed words join what is left of theirs."""
    gone = {x.line.start for x in pieces if x == _whole("removed", x.line)}
    first_left = {line.block: line.start for line in reversed(old) if line.start not in gone}
    present = [at for at, piece in enumerate(pieces) if piece.state != "removed"]

    def host(at: int, piece: _Piece) -> _Piece:
        line = piece.line
        if piece.state != "removed" or line.block not in first_left:
            return piece
        is_whole = line.start in gone
        looks_back = first_left[line.block] < line.start if is_whole else piece.start > 0
        nearest = bisect_left(present, at) - looks_back
        if not 0 <= nearest < len(present):
            return piece
        neighbour = pieces[present[nearest]]
        return piece if is_whole and neighbour.line.kind != line.kind else neighbour

    return [host(at, piece) for at, piece in enumerate(pieces)]


def _runs(pieces: Sequence[_Piece], marks: Sequence[bool]) -> list[Run]:
    runs: list[Run] = []
    for at, (piece, marked) in enumerate(zip(pieces, marks, strict=True)):
        if at:
            state = piece.state if piece.state == runs[-1].state else "same"
            runs.append(Run(state, _space(pieces[at - 1], piece), marked and marks[at - 1]))
        runs.append(Run(piece.state, piece.line.text[piece.start : piece.end], marked))
    alike = groupby((run for run in runs if run.text), key=lambda run: (run.state, run.marked))
    return [Run(state, "".join(x.text for x in own), marked) for (state, marked), own in alike]


def _space(before: _Piece, piece: _Piece) -> str:
    if not piece.start:
        follows = before.line.end + len(before.line.gap) == piece.line.start
        return before.line.gap if follows else " "
    is_swap = (before.state, piece.state) == ("removed", "added")
    # A table's rule is not drawn again between a cell's old and new words.
    return " " if is_swap and piece.lead and piece.lead == before.lead else piece.lead
