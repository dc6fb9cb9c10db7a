"""A page as a picture."""

import math
from io import BytesIO
from typing import TYPE_CHECKING

import pypdfium2

from spans.extraction.isolation import Limits, isolated
from spans.extraction.pdf.document import opened
from spans.extraction.result import Unreadable

if TYPE_CHECKING:  # Every extraction starts a process, and most have no use for Pillow.
    from PIL.Image import Image

PAGE_MEDIA_TYPE = "image/jpeg"

_WIDTH = 1400
_MAX_HEIGHT = 4000
_LIMITS = Limits(seconds=20, memory=1024**3)


def render_page(data: bytes, page: int) -> bytes:
    """A page, counted from 1, as a viewer displays it. Any thread may call this."""
    return isolated(_jpeg, data, page, limits=_LIMITS)


def picture(page: pypdfium2.PdfPage, max_width: int, max_height: int) -> "Image":
    width, height = page.get_size()
    # The renderer rounds sizes up.
    scale = math.nextafter(min(max_width / width, max_height / height), 0)
    image: Image = page.render(scale=scale, rev_byteorder=True).to_pil().convert("RGB")
    return image


def _jpeg(data: bytes, number: int) -> bytes:
    with opened(data) as document:
        if not 1 <= number <= len(document):
            raise Unreadable(f"The PDF has no page {number}.")
        document.init_forms()
        output = BytesIO()
        picture(document[number - 1], _WIDTH, _MAX_HEIGHT).save(output, "JPEG", quality=85)
        return output.getvalue()
