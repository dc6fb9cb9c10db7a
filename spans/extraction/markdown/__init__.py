"""Markdown: the text that a reader of the rendered page would see."""

import re

from spans.extraction.decoding import decode
from spans.extraction.markdown.reader import MarkdownReader
from spans.extraction.result import Extracted
from spans.extraction.writer import SourceWriter

# The parser's own rule also takes text between two horizontal rules, anywhere, for metadata.
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?:#.*\n|\r?\n)*[\w-]+ *[:=].*\n(?:.*\n)*?\1[ \t]*(?:\r?\n|\Z)"
)
_LONE_CR = re.compile(r"\r(?!\n)")
_TITLE = re.compile(r"^title *[:=](?! *[>|])(.*)", re.MULTILINE | re.IGNORECASE)


def extract_markdown(data: bytes) -> Extracted:
    source, set_aside = decode(data)
    front_matter = found[0] if (found := _FRONT_MATTER.match(_LONE_CR.sub("\n", source))) else ""
    writer = SourceWriter(source, set_aside)
    writer.leave_out("front_matter", 0, len(front_matter))
    MarkdownReader(writer).read(start=len(front_matter))
    return writer.finish("markdown/1", _declared_title(front_matter))


def _declared_title(front_matter: str) -> str:
    title = found[1].strip() if (found := _TITLE.search(front_matter)) else ""
    return title[1:-1] if title.startswith(("'", '"')) and title.endswith(title[0]) else title
