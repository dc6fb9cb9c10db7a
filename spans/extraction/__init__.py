"""From the bytes of a file to its text, its structure and a record of what was left out."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from spans.extraction.isolation import isolated
from spans.extraction.result import OLD_FORMAT, Extracted, Unreadable
from spans.extraction.signatures import misnamed

__all__ = ["MAX_BYTES", "SUFFIXES", "Extracted", "Unreadable", "extract"]

MAX_BYTES = 100 * 1024**2
# Starting a process takes far longer than reading this much text or Markdown.
_SMALL_BYTES = 128 * 1024

_FORMATS = {
    ".pdf": "pdf",
    ".docx": "docx",
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".text": "plain",
}
SUFFIXES = tuple(_FORMATS)


def extract(data: bytes, filename: str) -> Extracted:
    """Read a file in the format that its name declares, or raise `Unreadable`."""
    suffix = PurePath(filename).suffix.lower()
    name = _FORMATS.get(suffix)
    if advice := misnamed(data, name):
        raise Unreadable(advice)
    if suffix == ".doc":
        raise Unreadable(OLD_FORMAT)
    if name is None:
        raise Unreadable(f"This type of file is not supported. Use one of {', '.join(SUFFIXES)}.")
    if not data:
        raise Unreadable("The file is empty.")
    if len(data) > MAX_BYTES:
        raise Unreadable(f"The file is too large: the limit is {MAX_BYTES // 1024**2} MB.")
    extractor = _extractor(name)
    extracted = isolated(extractor, data) if _needs_isolating(name, data) else extractor(data)
    if not extracted.blocks:
        raise Unreadable("The file is empty: it holds no text.")
    return extracted


def _extractor(name: str) -> Callable[[bytes], Extracted]:
    """Imported late, so that a parser's process loads only its own format."""
    module = import_module(f"{__name__}.{name}")
    extractor: Callable[[bytes], Extracted] = getattr(module, f"extract_{name}")
    return extractor


def _needs_isolating(name: str, data: bytes) -> bool:
    if name in ("plain", "markdown"):
        return len(data) > _SMALL_BYTES
    return name != "pdf"  # It starts its own process.
