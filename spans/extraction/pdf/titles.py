"""The document's title, and the cover page that often carries it."""

from itertools import dropwhile, takewhile

from spans.extraction.labels import section_depth, unless_leftover
from spans.extraction.pdf.lines import RIGHT_TO_LEFT
from spans.extraction.pdf.paragraphs import Paragraph

_MAX_COVER_LINES = 20
_MAX_TITLE_LENGTH = 200


def with_title(paragraphs: list[Paragraph], declared: str) -> tuple[list[Paragraph], str]:
    """What the pages show is preferred, since metadata is often left over from a template."""
    headings = [paragraph for paragraph in paragraphs if paragraph.kind == "heading"]
    largest = max(map(_size, headings), default=0)
    greatest = [heading for heading in headings if _size(heading) == largest]
    # An archive's notice or a routing slip may come before the cover.
    for page in (1, 2) if greatest and _page(greatest[0]) == 2 else (1,):
        cover = [paragraph for paragraph in paragraphs if _page(paragraph) == page]
        if _is_cover(cover) and _page(paragraphs[-1]) > page and (title := _cover_title(cover)):
            return _with_cover(paragraphs, cover, title), " ".join(part.text for part in title)
    if len(greatest) == 1 and _page(greatest[0]) == 1 and not _is_letterhead(greatest[0]):
        return paragraphs, greatest[0].text
    return paragraphs, unless_leftover(declared)


def _cover_title(cover: list[Paragraph]) -> list[Paragraph]:
    largest = max(map(_size, cover))
    onwards = dropwhile(lambda paragraph: _size(paragraph) < largest, cover)
    parts = list(takewhile(lambda paragraph: _size(paragraph) == largest, onwards))
    is_short = sum(len(part.text) for part in parts) <= _MAX_TITLE_LENGTH
    return parts if parts[0].kind == "heading" and is_short else []


def _with_cover(
    paragraphs: list[Paragraph], cover: list[Paragraph], title: list[Paragraph]
) -> list[Paragraph]:
    """The title is one heading, and a cover's date or version heads no section."""
    for paragraph in cover:
        if paragraph.kind == "heading":
            paragraph.kind, paragraph.level = "paragraph", 0
    start = paragraphs.index(title[0])
    heading = Paragraph([line for part in title for line in part.lines], "heading", 1)
    return [*paragraphs[:start], heading, *paragraphs[start + len(title) :]]


def _is_cover(page: list[Paragraph]) -> bool:
    """Few lines, none of them a sentence, a list item or a numbered heading."""
    return 0 < sum(len(paragraph.lines) for paragraph in page) <= _MAX_COVER_LINES and not any(
        paragraph.kind == "item"
        or (paragraph.kind == "heading" and section_depth(paragraph.text) > 0)
        or (paragraph.text.endswith(".") and paragraph.text.split()[-1].islower())
        for paragraph in page
    )


def _is_letterhead(heading: Paragraph) -> bool:
    line = heading.lines[0]
    return line.box[0] > 0.5 and not line.vertical and not RIGHT_TO_LEFT.search(line.text)


def _size(paragraph: Paragraph) -> float:
    return paragraph.lines[0].size


def _page(paragraph: Paragraph) -> int:
    return paragraph.lines[0].page
