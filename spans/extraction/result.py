"""What every format's extractor returns. Offsets count code points, end exclusive."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

BlockKind = Literal["heading", "paragraph", "item", "header_row", "row", "code", "footnote"]

OLD_FORMAT = "This is the old Word format (.doc). Open it in Word and save it as .docx."


class Unreadable(Exception):
    """The file gives no trustworthy text. The message names the cause, for the uploader."""


class Block(NamedTuple):
    start: int
    end: int
    kind: BlockKind
    level: int = 0  # From 1: a heading's rank, or the depth of an item and of its further blocks.


class SourceRun(NamedTuple):
    """A run of extracted text, and its range in the decoded source file."""

    start: int
    end: int
    source_start: int
    source_end: int


class PageRun(NamedTuple):
    """A run of extracted text, and its box as fractions of the page as displayed."""

    start: int
    end: int
    page: int
    left: float
    top: float
    right: float
    bottom: float
    vertical: bool = False  # The text runs up or down the displayed page.
    words: str = ""  # Where each word lies along the run, packed by `pdf.boxes`.


class SetAside(NamedTuple):
    """Something in the file that is not in the text, and the offset where it stood."""

    kind: str
    at: int
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Extracted:
    """Blocks are in order and never overlap; only whitespace lies outside them."""

    extractor: str
    text: str
    blocks: list[Block]
    title: str = ""
    pages: int | None = None
    source_runs: list[SourceRun] = field(default_factory=list)
    page_runs: list[PageRun] = field(default_factory=list)
    set_aside: list[SetAside] = field(default_factory=list)
    ocr_pages: list[int] = field(default_factory=list)
