"""From bytes to text."""

import codecs

import chardet

from spans.extraction.result import SetAside, Unreadable

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# With the DOS and Macintosh code pages on offer too, short Western text is often taken for them.
_ORDINARY = (
    *(f"cp{page}" for page in range(1250, 1258)),
    *("iso8859-2", "koi8-r", "cp932", "euc-jp", "gb18030", "big5", "cp949"),
)


def decode(data: bytes, declared: str | None = None) -> tuple[str, list[SetAside]]:
    """The file's characters without its byte order mark, and a record of any legacy encoding.

    A declared encoding gives way only to Unicode, as declarations outlive conversions.
    """
    encoding = chardet.detect(
        data,
        include_encodings=(*_UNICODE, declared) if declared else (*_UNICODE, *_ORDINARY),
        max_bytes=len(data) or 1,
        prefer_superset=True,
        no_match_encoding=declared,
    )["encoding"]
    if encoding is None:
        raise Unreadable("The file is binary, or in an unsupported encoding. Save it as UTF-8.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Unreadable(f"The file is binary or cut short: it is not all {encoding}.") from error
    if "\0" in text:
        raise Unreadable("The file is binary, not text: it holds NUL characters.")
    # A legacy encoding is a guess, which a line or two of text is too little to get right.
    is_certain = text.isascii() or codecs.lookup(encoding).name.startswith("utf")
    return text, [] if is_certain else [SetAside("encoding", 0, encoding)]
