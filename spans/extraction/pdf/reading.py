"""A PDF's lines, read by a separate process within limits."""

import json
import math
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spans.extraction.labels import SECTION_NUMBER, opens_item
from spans.extraction.result import Unreadable

MAX_PAGES = 2000
MAX_SECONDS: float = 180
MAX_MEMORY = 2 * 1024**3

_WORKER = Path(__file__).resolve().with_name("worker.py")
_CAUSES = {
    "locked": "The PDF is password-protected. Upload a copy without the password.",
    "corrupt": "The PDF is corrupt, or the file is not a PDF.",
    "crashed": "The PDF is corrupt, or needs too much memory to read.",
    "too_long": f"The PDF has too many pages: the limit is {MAX_PAGES:,}.",
}


@dataclass(frozen=True, eq=False, slots=True)
class Line:
    """Lengths are in points from the top left, with the page turned so that its text is upright."""

    page: int
    text: str
    box: list[float]  # Left, top, right and bottom, as fractions of the page as displayed.
    left: float
    top: float
    right: float
    bottom: float
    page_height: float
    size: float
    bold: bool
    gaps: list[float]  # Between each word and the next.

    @property
    def has_cells(self) -> bool:
        labelled = opens_item(self.text) or SECTION_NUMBER.match(self.text)
        gaps = self.gaps[1:] if labelled else self.gaps
        if max(gaps, default=0) < 1.8 * self.size:
            return False
        # Justified text can be as loose as a table, but evenly so.
        return not (len(gaps) > 1 and self.text[0].islower() and max(gaps) < 1.3 * min(gaps))


class Page(NamedTuple):
    number: int
    lines: list[Line]
    has_image: bool


def read_pages(data: bytes) -> tuple[str, list[Page]]:
    """The title that the file declares, and its pages."""
    result = _run_worker(data)
    if "error" in result:
        raise Unreadable(_CAUSES[result["error"]])
    return result["title"], [
        Page(number, [Line(number, **line) for line in page["lines"]], page["has_image"])
        for number, page in enumerate(result["pages"], start=1)
    ]


def _run_worker(data: bytes) -> Any:
    # Not multiprocessing, which a Celery child may not use. With -P and a working directory of
    # its own, nothing is imported from the caller's, even if PYTHONPATH names ".".
    limits = (MAX_PAGES, math.ceil(MAX_SECONDS) + 1, MAX_MEMORY)
    try:
        worker = subprocess.run(
            [sys.executable, "-P", str(_WORKER), *map(str, limits)],
            input=data,
            stdout=subprocess.PIPE,
            cwd=_WORKER.parent,
            timeout=MAX_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"Reading the PDF timed out after {MAX_SECONDS:g} seconds.") from None
    except subprocess.CalledProcessError as crash:
        raise Unreadable(_CAUSES["crashed"]) from crash
    return json.loads(worker.stdout)
