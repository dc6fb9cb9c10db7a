"""Lines joined into a text, each with its place on the page, and a record of what is left out."""

from bisect import bisect_left
from io import StringIO
from itertools import accumulate, zip_longest

from spans.extraction.pdf.contents import find_contents
from spans.extraction.pdf.furniture import find_furniture
from spans.extraction.pdf.hyphens import Hyphenation, ends_mid_word, is_unspaced
from spans.extraction.pdf.lines import Line, Page
from spans.extraction.pdf.outline import mark_outline
from spans.extraction.pdf.paragraphs import Paragraph, paragraphs_of, usual_size
from spans.extraction.pdf.titles import with_title
from spans.extraction.result import Block, Extracted, PageRun, SetAside


def assemble(pages: list[Page], declared_title: str) -> Extracted:
    lines = [line for page in pages for line in page.lines]
    size = usual_size(lines)
    left_out = find_furniture(pages, size)
    if len(left_out) == len(lines) and not any(page.scanned for page in pages):
        left_out = {}  # Identical short pages: what recurs is all that the document says.
    left_out |= {line: "outside_page" for line in lines if _is_outside_page(line)}
    body = [line for line in lines if line not in left_out]
    left_out |= dict.fromkeys(find_contents(body, len(pages)), "navigation")
    content = [line for line in body if line not in left_out]

    paragraphs = paragraphs_of(content, size)
    mark_outline(paragraphs, size)
    paragraphs, title = with_title(paragraphs, declared_title)
    writer = _Writer(Hyphenation([line.text for line in content]))
    for paragraph in paragraphs:
        writer.write(paragraph)
    set_aside = [*writer.hyphens, *_left_out_of_pages(pages, left_out, writer.runs)]
    return Extracted(
        extractor="pdf/4",
        text=writer.text.getvalue(),
        blocks=writer.blocks,
        title=title,
        pages=len(pages),
        page_runs=writer.runs,
        set_aside=sorted(set_aside, key=lambda part: part.at),
    )


class _Writer:
    def __init__(self, hyphenation: Hyphenation) -> None:
        self.text = StringIO()
        self.blocks: list[Block] = []
        self.runs: list[PageRun] = []
        self.hyphens: list[SetAside] = []
        self._hyphenation = hyphenation

    def write(self, paragraph: Paragraph) -> None:
        self.text.write("\n\n" if self.blocks else "")
        start = self.text.tell()
        for line, following in zip_longest(paragraph.lines, paragraph.lines[1:]):
            if following and self._hyphenation.only_breaks_word(line.text, following.text):
                self._write_run(line, line.text[:-1])
                self.hyphens.append(SetAside("hyphen", self.text.tell(), line.text[-1], line.page))
            else:
                self._write_run(line, line.text)
                if following and _space_between(line.text, following.text):
                    self.text.write(" ")
        self.blocks.append(Block(start, self.text.tell(), paragraph.kind, paragraph.level))

    def _write_run(self, line: Line, text: str) -> None:
        start = self.text.tell()
        self.text.write(text)
        end = self.text.tell()
        self.runs.append(PageRun(start, end, line.page, *line.box, line.vertical, line.words))


def _space_between(line: str, following: str) -> bool:
    return not (ends_mid_word(line, following) or is_unspaced(line, following))


def _is_outside_page(line: Line) -> bool:
    """Cropping hides text without removing it from the file."""
    left, top, right, bottom = line.box
    return right == 0 or bottom == 0 or left == 1 or top == 1


def _left_out_of_pages(
    pages: list[Page], left_out: dict[Line, str], runs: list[PageRun]
) -> list[SetAside]:
    furthest_page = list(accumulate((run.page for run in runs), max))

    def start_of(page: int) -> int:
        index = bisect_left(furthest_page, page)
        return runs[index].start if index < len(runs) else runs[-1].end if runs else 0

    parts = []
    for page in pages:
        start = start_of(page.number)
        if page.scanned or page.illustrated:
            kind = "page_without_text" if page.scanned else "image"
            parts.append(SetAside(kind, start, "", page.number))
        parts += [SetAside("illegible", start, line.text, page.number) for line in page.illegible]
        parts += [SetAside(kind, start, text, page.number) for kind, text in page.left_out]
        for line in page.lines:
            if line in left_out:
                at = start_of(page.number + (line.top > line.page_height / 2))
                parts.append(SetAside(left_out[line], at, line.text, page.number))
    return parts
