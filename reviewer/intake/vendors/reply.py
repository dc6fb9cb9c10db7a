"""A vendor's response, gathered into the fields of an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reviewer.intake.inputs import LONGEST_TEXT, MOST_CITATIONS_IN_ALL, has_claims
from reviewer.intake.prose.markers import find_markers
from reviewer.intake.vendors.offsets import Unit, confirmed, converted, searched
from reviewer.refusals import Invalid

Citation = dict[str, Any]
NO_SUCH_SOURCE: Citation = {"source": "missing"}


class Passage(NamedTuple):
    text: str = ""
    title: str = ""
    address: str = ""


@dataclass
class Reply:
    question: str = ""
    model: str = ""
    response_id: str = ""
    text: str = ""
    annotations: list[dict[str, Any]] | None = field(default_factory=list)
    sources: list[Passage] = field(default_factory=list)
    repairs: Counter[str] = field(default_factory=Counter)
    _cited: int = 0

    def write(self, words: str, citations: Sequence[Citation] = (), *, apart: bool = False) -> int:
        """Adds to the answer, and says where the words begin."""
        if apart and self.text and words:
            self.text += "\n\n"
        start = len(self.text)
        self.text += words
        if len(self.text) > LONGEST_TEXT:
            raise Invalid(f"The answer is longer than the limit of {LONGEST_TEXT:,} characters.")
        if words.strip():
            self.annotate(start, len(self.text), citations)
        return start

    def cite(self, passage: Passage) -> Citation:
        self._cited += 1
        _check_count(self._cited)
        if passage not in self.sources:
            self.sources.append(passage)
        return {"source": str(self.sources.index(passage) + 1)}

    def quote(
        self, passage: Passage, words: str, start: int | None = None, end: int | None = None
    ) -> Citation:
        """The gate finds the words, and uses the offsets only to choose among repeats."""
        if not 0 < len(passage.text) <= LONGEST_TEXT:
            return self.cite(passage._replace(text=words)) | {"quote": words}
        return self.cite(passage) | {"quote": words, "start": start, "end": end}

    def quote_blocks(
        self, passage: Passage, words: str, blocks: Sequence[str], chosen: slice
    ) -> Citation:
        """The passage is the blocks, one to a line. A vendor may quote them run together."""
        quoted = "\n".join(blocks[chosen])
        if "".join(quoted.split()) != "".join(words.split()):
            return self.quote(passage, words)
        start = sum(len(block) + 1 for block in blocks[: chosen.start or 0])
        return self.quote(passage, quoted, start, start + len(quoted))

    def annotate(self, start: int, end: int, citations: Sequence[Citation]) -> None:
        if citations and self.annotations is not None:
            _check_count(len(self.annotations) + 1)
            self.annotations.append({"start": start, "end": end, "citations": list(citations)})

    def place(
        self,
        citations: Sequence[Citation],
        parts: Sequence[tuple[int, str]],
        words: str,
        offsets: tuple[int, int],
        unit: Unit = Unit.CODE_POINTS,
    ) -> None:
        """Cites for words in one of these parts, each given with where it begins.

        The unit matters only when there are no words to check the offsets by.
        """
        _check_count(self.repairs.total())
        if words:
            found = [(at, confirmed(part, words, *offsets)) for at, part in parts if words in part]
        else:
            found = [(at, converted(part, *offsets, unit)) for at, part in parts]
        places = [(at + place[0], at + place[1]) for at, place in found if place]
        if len(places) == 1:
            self.annotate(*places[0], citations)
        elif words and (place := searched(self.text, words)):
            self.repairs["citations_moved"] += 1
            self.annotate(*place, citations)
        else:
            self.repairs["citations_unplaced"] += 1

    def write_from(self, text: str, passages: Sequence[Passage], *, is_numbered: bool) -> None:
        """For an answer that comes with a list of passages: markers choose, or else all apply."""
        self.sources = list(passages)
        ids = [str(number) for number in range(1, len(passages) + 1)]
        self.write(text)
        if is_numbered or find_markers(text, ids):
            self.annotations = None
        elif has_claims(text):
            self.annotate(0, len(text), [{"source": each} for each in ids])

    def fields(self) -> dict[str, Any]:
        return {
            "model": self.model or None,
            "text": self.text,
            "annotations": self.annotations,
            "sources": [_source(*numbered) for numbered in enumerate(self.sources, 1)],
        }


def _check_count(citations: int) -> None:
    if citations > MOST_CITATIONS_IN_ALL:
        raise Invalid(f"An answer can have up to {MOST_CITATIONS_IN_ALL:,} citations.")


def _source(number: int, passage: Passage) -> dict[str, object]:
    url = passage.address if passage.address.lower().startswith(("http://", "https://")) else None
    return {
        "id": str(number),
        "title": passage.title or passage.address or None,
        "url": url,
        # A source needs text or an address. Blank text is a document cited without a passage.
        "text": passage.text or (None if url else " "),
    }
