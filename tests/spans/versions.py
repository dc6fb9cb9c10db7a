"""The spans of a file, as the library would store them, without a database."""

import re
from uuid import UUID

from spans.comparison import compare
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


class Revision:
    """Two files compared, and asked about by quotation."""

    def __init__(self, old, new, old_name="policy.md", new_name="policy.md"):
        self.before, self.old = read(old, old_name)
        self.after, self.new = read(new, new_name)
        self.alignment = compare(self.old, self.new)
        self.changes = [
            (self.before[slice(*old)], self.after[slice(*new)])
            for old, new in self.alignment.changes
        ]

    def follow(self, quote, copy=0):
        return self.alignment.follow(*[*re.finditer(re.escape(quote), self.before)][copy].span())

    def fate(self, quote, copy=0):
        return self.follow(quote, copy).fate

    def now(self, quote):
        return self.after[slice(*self.follow(quote).new)]

    def causes(self, quote):
        return [self.changes[at] for at in self.follow(quote).causes]
