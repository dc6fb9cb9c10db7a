"""One version, read for comparing: each span's wording apart from its numbering."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from spans.comparison.labels import Opening, openings
from spans.extraction.split import Piece
from spans.governing.clauses import Clauses
from spans.governing.document import Document
from spans.governing.footnotes import MARK, footnotes
from spans.governing.mentions import mentions, own_names, written_numbers
from spans.governing.numbering import Address
from spans.lines import Line, Range

_A_NUMBER = "\N{OBJECT REPLACEMENT CHARACTER}"
_SCOPING = ("heading", "lead_in", "header_row")


class Pointer(NamedTuple):
    """A clause that a span names by number."""

    address: Address
    target: int | None  # The clause's first span.
    beyond: Address  # "(b)" of "4.2(b)", if that is only a part of a sentence.


class Wording(NamedTuple):
    key: str  # Equal for any two spans that may have the same words.
    bare: str  # Folded, without its label, its footnote marks and the clause numbers that it names.
    numbers: tuple[str, ...]  # Those clause numbers, as written.


class Edition:
    def __init__(self, lines: Sequence[Line], fold: Callable[[str], str]) -> None:
        self.lines, self.fold = lines, fold
        self.is_paged = bool(lines) and lines[0].page is not None
        self._starts, self._ends = [line.start for line in lines], [line.end for line in lines]
        text = "".join(line.text + line.gap for line in lines).rjust(
            lines[-1].end + len(lines[-1].gap) if lines else 0
        )
        self.document = Document(text, cast("list[Piece]", lines))
        self.openings = openings(lines)
        self.notes = {
            index: [self.within(link.start, link.end)[0] for link in links]
            for index, links in footnotes(self.document).items()
        }
        self.wordings = [self._wording(*each) for each in enumerate(self.openings)]
        self.keys = [wording.key for wording in self.wordings]
        self.pointers = self._pointers()

    def within(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def extent(self, spans: range) -> Range:
        """For no spans, the empty range after the span before."""
        if spans:
            return self._starts[spans[0]], self._ends[spans[-1]]
        at = self._ends[spans.start - 1] if spans.start else 0
        return at, at

    def literal(self, index: int) -> str:
        """As written, but for a bullet."""
        return self.lines[index].text[self.openings[index].bullet :]

    def bare(self, spans: range) -> str:
        if len(spans) == 1:
            return self.wordings[spans.start].bare
        return self.fold(" ".join(self.wordings[index].bare for index in spans))

    def is_note(self, index: int) -> bool:
        return self.lines[index].kind == "footnote"

    def key(self, index: int) -> str:
        return self.keys[index]

    def literal_key(self, index: int) -> str:
        return _squeezed(self.fold(self.literal(index)))

    @cached_property
    def scopes(self) -> list[tuple[str, ...]]:
        """The words that each span stands under."""
        key_at = dict(zip(self._starts, self.keys, strict=True))
        return [
            tuple([key_at.get(start, "") for role, start, _ in line.governing if role in _SCOPING])
            for line in self.lines
        ]

    @cached_property
    def fillers(self) -> set[int]:
        """Spans that say nothing: a rule, or a table's header again at the top of a page."""
        found = {at for at, key in enumerate(self.keys) if not (key or self.openings[at].label)}
        header = None
        for index, line in enumerate(self.lines if self.is_paged else ()):
            if header and line.text == header.text and line.page != self.lines[index - 1].page:
                found.add(index)
            elif line.kind not in ("row", "footnote"):
                header = line if line.kind == "header_row" else None
        return found

    def _wording(self, index: int, opening: Opening) -> Wording:
        text = self.lines[index].text
        words, numbers = _without_numbers(text[opening.label :])
        bare = text[opening.certain : opening.label] + words
        if "[" in words or "^" in words:
            words = MARK.sub("", words)
            bare = self._without_marks(bare, self.notes.get(index, []))
        return Wording(_squeezed(self.fold(words)), self.fold(bare), numbers)

    def _without_marks(self, words: str, notes: list[int]) -> str:
        """What leads to no footnote is wording, as in "[RFC4122]" or "10^3"."""
        labels = {self.lines[at].text[: self.openings[at].label].strip("[^]") for at in notes}
        return MARK.sub(lambda mark: "" if (mark[1] or mark[2]) in labels else mark[0], words)

    def _pointers(self) -> dict[int, list[Pointer]]:
        naming = [index for index, wording in enumerate(self.wordings) if wording.numbers]
        if not naming:
            return {}
        clauses, names = Clauses(self.document), own_names(self.document.text)
        pointers: dict[int, list[Pointer]] = {index: [] for index in naming}
        for index in naming:
            for mention in mentions(self.lines[index].text, self.openings[index].label, names):
                clause = clauses.find(mention, self.document.node_of[index])
                beyond = clauses.beyond(mention, clause) if clause else ()
                pointers[index].append(
                    Pointer(mention.address, clause.first if clause else None, beyond)
                )
        return pointers


def _without_numbers(words: str) -> tuple[str, tuple[str, ...]]:
    kept, numbers, at = [], [], 0
    for start, end in written_numbers(words):
        kept.append(words[at:start])
        numbers.append(words[start:end])
        at = end
    return _A_NUMBER.join([*kept, words[at:]]), tuple(numbers)


def _squeezed(folded: str) -> str:
    return folded.replace(" ", "").replace("-", "").casefold()
