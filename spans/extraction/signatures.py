"""What a file's own bytes say that it is, whatever its name."""

import re

from spans.extraction.result import OLD_FORMAT

_PICTURES = {
    b"\xff\xd8\xff": "JPEG",
    b"\x89PNG\r\n": "PNG",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WEB_ARCHIVE = re.compile(rb"(?:[\w-]+:.*\n|[ \t].*\n){1,20}Content-Type: multipart/related")


def misnamed(data: bytes, declared: str | None) -> str | None:
    """Advice for the uploader, if the file is plainly not in the format that its name declares."""
    if data.startswith(b"%PDF-") and declared != "pdf":
        return "This is a PDF; rename it to .pdf."
    if data.startswith(b"PK\3\4") and b"word/document.xml" in data and declared != "docx":
        return "This is a Word file; rename it to .docx."
    if data.startswith(_COMPOUND_FILE) and "WordDocument".encode("utf-16-le") in data:
        return OLD_FORMAT
    if data.startswith(b"{\\rtf"):
        return "This is a Rich Text file (.rtf). Open it in Word and save it as .docx."
    if _WEB_ARCHIVE.match(data[:4096]):
        return "This is a web archive (.mht). Open it and save it as a PDF, or as HTML only."
    for signature, name in _PICTURES.items():
        if data.startswith(signature):
            return f"This is a {name} picture. If it shows a document, save it as a PDF."
    return None
