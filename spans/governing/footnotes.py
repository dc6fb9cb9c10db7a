"""The footnotes whose marks a piece carries."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from spans.governing.document import Document
from spans.governing.links import Link, Role

OPENING = re.compile(r"\[\^?([^\s\]]{1,40})\]|(\d{1,3}(?![\d,]|\.\S)|[*†‡])")
MARK = re.compile(r"\[\^?([^\s\[\]]{1,40})\]|\^(\d{1,3})\b")
# A raised mark that lost its height, as in "years.2". Only the page can confirm one.
_FLAT_MARK = re.compile(r"[a-z]{2}[.,;:)”]{0,2}(\d{1,3}\b(?![.,]\d)|[*†‡])")
# Typed by hand: "meals.*" and, as a paragraph further on, "*Not on Sundays." Neither is emphasis.
_TYPED_NOTE = re.compile(r"(\*{1,3}|[†‡])\s?[^\s*][^*]*")
_TYPED_MARK = re.compile(r"(?<=[\w.,;:)%”])(\*{1,3}|[†‡])(?![\w*(])")
_EMPHASIS = re.compile(r"(?<![\w*])\*+\w[^*]*\*+")


@dataclass
class _Note:
    first: int
    stop: int


def footnotes(document: Document) -> dict[int, list[Link]]:
    notes, typed = _notes_by_mark(document), _typed_notes(document)
    if not (notes or typed):
        return {}
    pages = {piece.page for piece in document.pieces if piece.kind == "footnote"} - {None}
    links = defaultdict(list)
    for index, piece in enumerate(document.pieces):
        if piece.kind not in ("footnote", "code"):
            marked = _marked(document, index, notes, may_be_flat=piece.page in pages)
            for note in (*marked, *_marked_by_hand(document, index, typed)):
                links[index].append(document.opening(Role.footnote, note.first, note.stop))
    return links


def _notes_by_mark(document: Document) -> dict[str, list[_Note]]:
    notes = defaultdict(list)
    note = None
    for node in document.nodes:
        if node.kind != "footnote":
            note = None
        elif opening := OPENING.match(document.words[node.first]):
            note = _Note(node.first, node.stop)
            notes[opening[1] or opening[2]].append(note)
        elif note:
            note.stop = node.stop
    return notes


def _marked(
    document: Document, index: int, notes: dict[str, list[_Note]], *, may_be_flat: bool
) -> Iterator[_Note]:
    for bracketed, raised in MARK.findall(document.words[index]):
        if candidates := notes.get(bracketed or raised):
            yield _next_note(candidates, index)
    for mark in _FLAT_MARK.findall(document.words[index]) if may_be_flat else ():
        if candidates := notes.get(mark):
            note = _next_note(candidates, index)
            if document.pieces[note.first].page == document.pieces[index].page:
                yield note


def _typed_notes(document: Document) -> dict[str, list[_Note]]:
    notes = defaultdict(list)
    for node in document.nodes:
        if node.kind == "paragraph" and (
            found := _TYPED_NOTE.fullmatch(document.words[node.first])
        ):
            notes[found[1]].append(_Note(node.first, node.stop))
    return notes


def _marked_by_hand(
    document: Document, index: int, notes: dict[str, list[_Note]]
) -> Iterator[_Note]:
    marks = _TYPED_MARK.findall(_EMPHASIS.sub("", document.words[index])) if notes else []
    for mark in dict.fromkeys(marks):
        if mark in notes and (note := _next_note(notes[mark], index)).first > index:
            yield note


def _next_note(notes: list[_Note], index: int) -> _Note:
    """Numbering may restart on every page, so a mark means the next note that bears it."""
    return notes[min(bisect_left(notes, index, key=lambda note: note.first), len(notes) - 1)]
