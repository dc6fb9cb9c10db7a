"""From the bytes of a file to its text, its structure and a record of what was left out."""

from collections.abc import Callable
from pathlib import PurePath

from spans.extraction.markdown import extract_markdown
from spans.extraction.pdf import extract_pdf
from spans.extraction.plain import extract_plain
from spans.extraction.result import Extracted, Unreadable

__all__ = ["SUFFIXES", "Extracted", "Unreadable", "extract"]

_EXTRACTORS: dict[str, Callable[[bytes], Extracted]] = {
    ".txt": extract_plain,
    ".text": extract_plain,
    ".md": extract_markdown,
    ".markdown": extract_markdown,
    ".pdf": extract_pdf,
}
SUFFIXES = tuple(_EXTRACTORS)


def extract(data: bytes, filename: str) -> Extracted:
    """Read a file in the format that its name declares, or raise `Unreadable`."""
    extractor = _EXTRACTORS.get(PurePath(filename).suffix.lower())
    if extractor is None:
        raise Unreadable(f"This type of file is not supported. Use one of {', '.join(SUFFIXES)}.")
    if not data:
        raise Unreadable("The file is empty.")
    extracted = extractor(data)
    if not extracted.blocks:
        raise Unreadable("The file is empty: it holds no text.")
    return extracted
