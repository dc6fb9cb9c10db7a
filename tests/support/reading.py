"""A file as the lines that ingesting it would store, without a database."""

from uuid import UUID

from spans.extraction import extract
from spans.extraction.split import split_spans
from spans.governing import governing_text
from spans.lines import Line


def read_lines(data, filename):
    extracted = extract(data, filename)
    text, pieces = extracted.text, split_spans(extracted)
    stops = [*(piece.start for piece in pieces[1:]), len(text)]
    return text, [
        Line(
            id=UUID(int=piece.start),
            version_id=UUID(int=0),
            text=text[piece.start : piece.end],
            gap=text[piece.end : stop],
            governing=links,
            **piece._asdict(),
        )
        for piece, stop, links in zip(pieces, stops, governing_text(text, pieces), strict=True)
    ]
