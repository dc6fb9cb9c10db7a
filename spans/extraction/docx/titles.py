"""The title of a document that does not use the Title style."""

import re
from typing import NamedTuple

from spans.extraction.labels import section_depth

_OPENING_LINES = 10
_MAX_LENGTH = 200
# These are often titled in the same type as the document that they are attached to.
_ATTACHMENT = re.compile(r"(?:annex|appendix|attachment|exhibit|schedule)\b", re.IGNORECASE)


class SizedLine(NamedTuple):
    text: str  # With its automatic number.
    size: int


def cover_title(lines: list[SizedLine]) -> str:
    """Opening lines in type larger than any other. A first heading shares its size with others."""
    lines = lines[:1] + [line for line in lines[1:] if not _ATTACHMENT.match(line.text)]
    largest = max((line.size for line in lines), default=0)
    places = [at for at, line in enumerate(lines) if line.size == largest]
    if len(places) == len(lines) or places[-1] >= _OPENING_LINES:
        return ""
    title = " ".join(lines[at].text for at in places)
    is_unbroken = places[-1] - places[0] < len(places)
    return title if is_unbroken and len(title) <= _MAX_LENGTH and not section_depth(title) else ""
