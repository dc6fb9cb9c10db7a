"""Word: the document as it reads with every tracked change accepted.

The XML is read directly. Converters drop what is needed here: the rules of automatic numbering,
deleted and hidden text, and the place that each run came from.
"""

from dataclasses import replace

from spans.extraction.docx.nodes import words
from spans.extraction.docx.package import Package
from spans.extraction.docx.reader import DocxReader
from spans.extraction.docx.titles import cover_title
from spans.extraction.labels import unless_leftover
from spans.extraction.result import OLD_FORMAT, Extracted, Unreadable
from spans.extraction.writer import Writer

__all__ = ["OLD_FORMAT", "extract_docx"]


def extract_docx(data: bytes) -> Extracted:
    """Source runs count bytes in the XML of the document, footnotes and endnotes, end to end."""
    package = Package(data)
    writer = Writer()
    for kind in ("header", "footer"):
        for text in dict.fromkeys(filter(None, map(words, package.parts(kind)))):
            writer.set_aside(kind, text)
    reader = DocxReader(package, writer)
    try:
        reader.read()
    except RecursionError:
        raise Unreadable("The file is corrupt: its parts are nested too deeply.") from None
    for comment in package.part("comments").findall("comment"):
        writer.set_aside("comment", words(comment))
    # What the pages show is preferred, since properties are often left over from a template.
    declared = package.part("core-properties").findtext("title", "").strip()
    title = reader.title or cover_title(reader.lines) or unless_leftover(declared)
    return replace(writer.finish("docx/2"), title=" ".join(title.split()))
