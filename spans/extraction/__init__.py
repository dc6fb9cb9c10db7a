"""From the bytes of a file to its text, its structure and a record of what was left out."""

from collections.abc import Callable
from pathlib import PurePath

from spans.extraction.docx import OLD_FORMAT, extract_docx
from spans.extraction.html import extract_html
from spans.extraction.isolation import isolated
from spans.extraction.markdown import extract_markdown
from spans.extraction.pdf import extract_pdf
from spans.extraction.plain import extract_plain
from spans.extraction.result import Extracted, Unreadable

__all__ = ["MAX_BYTES", "SUFFIXES", "Extracted", "Unreadable", "extract"]

MAX_BYTES = 100 * 1024**2
# Starting a process takes far longer than reading this much text or Markdown.
_SMALL_BYTES = 128 * 1024

Extractor = Callable[[bytes], Extracted]

_EXTRACTORS: dict[str, Extractor] = {
    ".pdf": extract_pdf,
    ".docx": extract_docx,
    ".html": extract_html,
    ".htm": extract_html,
    ".md": extract_markdown,
    ".markdown": extract_markdown,
    ".txt": extract_plain,
    ".text": extract_plain,
}
SUFFIXES = tuple(_EXTRACTORS)


def extract(data: bytes, filename: str) -> Extracted:
    """Read a file in the format that its name declares, or raise `Unreadable`."""
    suffix = PurePath(filename).suffix.lower()
    if suffix == ".doc":
        raise Unreadable(OLD_FORMAT)
    extractor = _EXTRACTORS.get(suffix)
    if extractor is None:
        raise Unreadable(f"This type of file is not supported. Use one of {', '.join(SUFFIXES)}.")
    if not data:
        raise Unreadable("The file is empty.")
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The file is too large: the limit is {MAX_BYTES // 1024**2} MB.")
    extracted = isolated(extractor, data) if _needs_isolating(extractor, data) else extractor(data)
    if not extracted.blocks:
        raise Unreadable("The file is empty: it holds no text.")
    return extracted


def _needs_isolating(extractor: Extractor, data: bytes) -> bool:
    if extractor in (extract_plain, extract_markdown):
        return len(data) > _SMALL_BYTES
    return extractor is not extract_pdf  # It starts its own process.
