"""The spans of a file, as the library would store them, without a database."""

from uuid import UUID

from spans.extraction import extract
from spans.extraction.split import split_spans
from spans.governing import governing_text
from spans.lines import Line

NO_ID = UUID(int=0)


def read(content, filename="policy.md"):
    """A file's text and its lines."""
    extracted = extract(content.encode() if isinstance(content, str) else content, filename)
    text, pieces = extracted.text, split_spans(extracted)
    next_starts = [*(piece.start for piece in pieces[1:]), len(text)]
    return text, [
        Line(
            NO_ID,
            NO_ID,
            text=text[piece.start : piece.end],
            gap=text[piece.end : next_start],
            governing=[(link.role.value, link.start, link.end) for link in links],
            **piece._asdict(),
        )
        for piece, next_start, links in zip(
            pieces, next_starts, governing_text(text, pieces), strict=True
        )
    ]
