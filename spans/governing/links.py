"""How one range of a text bears on a piece of it."""

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    heading = "heading"
    lead_in = "lead_in"
    header_row = "header_row"
    paragraph = "paragraph"
    footnote = "footnote"
    exception = "exception"
    definition = "definition"
    reference = "reference"  # A clause that the piece refers to.
    referrer = "referrer"  # A clause that refers to the piece.


class Link(NamedTuple):
    role: Role
    start: int
    end: int
