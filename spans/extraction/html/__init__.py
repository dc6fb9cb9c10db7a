"""HTML: the text that a reader of the page would see. Nothing is run and nothing is fetched."""

import turbohtml

from spans.extraction.decoding import decode
from spans.extraction.html.page import Page
from spans.extraction.html.reader import HtmlReader
from spans.extraction.lists import Lists
from spans.extraction.result import Extracted
from spans.extraction.writer import SourceWriter

# Browsers read these names as wider encodings, or know them by another name than Python does.
_CODECS = {
    "GBK": "gb18030",
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "ISO-8859-8-I": "iso8859-8",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    **dict.fromkeys(["UTF-8", "UTF-16LE", "UTF-16BE", "replacement"]),  # These need no declaring.
}


def extract_html(data: bytes) -> Extracted:
    source, set_aside = decode(data, _declared_encoding(data))
    page = Page(source)
    writer = SourceWriter(source, set_aside)
    HtmlReader(writer, Lists(writer), page.context()).read(source)
    return writer.finish("html/2", fallback_title=page.title)


def _declared_encoding(data: bytes) -> str | None:
    page = turbohtml.parse(data, positions=False)
    if page.encoding is None or page.encoding_confidence != "certain":
        return None
    return _CODECS.get(page.encoding, page.encoding)
