"""Governing text: what a careful reader needs with a piece, from the same document."""

from spans.extraction.split import Piece
from spans.governing.definitions import definitions
from spans.governing.document import Document
from spans.governing.exceptions import exceptions
from spans.governing.footnotes import footnotes
from spans.governing.links import Link, Role
from spans.governing.references import References
from spans.governing.surroundings import MAX_HEADER_ROWS, Surroundings

__all__ = ["MAX_LINKS", "Link", "Role", "governing_text"]

_MAX_OF_ROLE = {
    Role.lead_in: 9,
    Role.header_row: MAX_HEADER_ROWS,
    Role.exception: 3,
    Role.footnote: 4,
    Role.reference: 4,
    Role.referrer: 2,
    Role.definition: 3,
    Role.paragraph: 2,
    Role.heading: 9,
}
MAX_LINKS = sum(_MAX_OF_ROLE.values())
_LAYOUT = {Role.lead_in, Role.header_row, Role.paragraph, Role.heading}


def governing_text(text: str, pieces: list[Piece]) -> list[list[Link]]:
    """For each piece its links, most important first. None overlaps the piece itself."""
    document = Document(text, pieces)
    surroundings, references = Surroundings(document), References(document)
    excepted, noted, defined = exceptions(document), footnotes(document), definitions(document)

    governing = []
    for node in document.nodes:
        introductions = surroundings.introductions(node)
        leading = [document.link(role, at, at + 1) for role, at in introductions]
        headings = surroundings.headings(node)
        overriding, mentioning = references.overriding(node), references.mentioning(node)
        for index in range(node.first, node.stop):
            paragraph = surroundings.paragraph(index)
            read_with = [index, *(at for _, at in introductions)]
            candidates = [
                *leading,
                *excepted.get(node, ()),
                *overriding,
                *(link for at in read_with for link in noted.get(at, ())),
                *references.made_by([*read_with, *paragraph], index),
                *defined.get(index, ()),
                *mentioning,
                *surroundings.rest_of(paragraph, index),
                *headings,
            ]
            in_view = document.link(Role.paragraph, paragraph.start, paragraph.stop)
            governing.append(_chosen(candidates, in_view, pieces[index]))
    return governing


def _chosen(candidates: list[Link], paragraph: Link, piece: Piece) -> list[Link]:
    """Each passage once, in its most important role, and no more of a role than gets read."""
    room = _MAX_OF_ROLE.copy()
    chosen: list[Link] = []
    for link in candidates:
        if not room[link.role] or (link.start < piece.end and piece.start < link.end):
            continue
        if link.role in _LAYOUT or not any(_holds(seen, link) for seen in (paragraph, *chosen)):
            room[link.role] -= 1
            chosen.append(link)
    return chosen


def _holds(outer: Link, inner: Link) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
