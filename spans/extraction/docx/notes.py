"""Footnotes and endnotes, which are numbered in the order in which the text cites them."""

from collections import Counter
from collections.abc import Iterator

from spans.extraction.docx.nodes import Node, children
from spans.extraction.numerals import roman


class Notes:
    def __init__(self, *parts: Node) -> None:
        self._notes = {
            (note.tag, note.get("id")): note
            for part in parts
            for note in children(part)
            if note.get("type", "normal") == "normal"  # The others draw the rule above the notes.
        }
        self._labels: dict[Node, str] = {}
        self._counts: Counter[str] = Counter()

    def cite(self, reference: Node) -> str:
        """The mark: [1] for a footnote, and [i] for an endnote, as Word counts them."""
        kind = reference.tag.removesuffix("Reference")
        note = self._notes.get((kind, reference.get("id")))
        if note is None:
            return ""
        if note not in self._labels:
            self._counts[kind] += 1
            number = self._counts[kind]
            self._labels[note] = f"[{roman(number) if kind == 'endnote' else number}]"
        return self._labels[note]

    def cited(self) -> list[tuple[str, Node]]:
        return [(label, note) for note, label in self._labels.items()]

    def uncited(self) -> Iterator[Node]:
        return (note for note in self._notes.values() if note not in self._labels)
