"""From bytes to text."""

import charset_normalizer

from spans.extraction.result import Unreadable


def decode(data: bytes) -> str:
    """The file's characters, without its byte order mark."""
    # Judging how plausible the text looks turns some valid UTF-8, and much short Western text,
    # into other alphabets. A one-byte sample leaves only: which of these decodes the whole file?
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise Unreadable("The file is binary, or in an unsupported encoding. Save it as UTF-8.")
    text = str(match)
    if "\0" in text:
        raise Unreadable("The file is binary, not text: it holds NUL characters.")
    return text
