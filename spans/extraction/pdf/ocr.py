"""Reading scanned pages, with the `ocr` extra."""

import math
import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

import pypdfium2

from spans.extraction.isolation import LIMITS, Limits
from spans.extraction.pdf.images import picture
from spans.extraction.pdf.lines import Draft, Frame, Line, Page, Word
from spans.extraction.pdf.order import in_reading_order

if TYPE_CHECKING:  # Every extraction starts a process, and most have no use for Pillow.
    from PIL.Image import Image

MAX_PAGES = 200  # Any further scanned pages are recorded as having no text.
HOW_TO_INSTALL = "To read scans, ask whoever runs Claimdesk to install it with the ocr extra."

_SECONDS_A_PAGE = 15
_MEMORY = 4 * 1024**3
_PIXELS = 1800  # Along the page's longer side.
_LEGIBLE = 0.7  # The engine's confidence in a line.
_TYPE_SIZE = 0.8  # As a part of the height of the box that the engine draws.


class _Reading(NamedTuple):
    """One line, in pixels."""

    text: str
    confidence: float
    corners: list[list[float]]  # Clockwise from the top left.
    words: list[tuple[str, float, list[list[float]]]]

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def limits_for(pages: int) -> Limits:
    return Limits(LIMITS.seconds + _SECONDS_A_PAGE * min(pages, MAX_PAGES), _MEMORY)


def recognise(source: pypdfium2.PdfPage, page: Page, body_size: float) -> Page:
    """The page with the lines that its picture adds. If it adds none, the page is unchanged."""
    image = picture(source, _PIXELS, _PIXELS)
    turns, readings = _read_upright(image)
    if not _mostly_legible(readings):
        return page
    scale = source.get_width() / image.width
    width, height = source.get_size()[:: -1 if turns % 2 else 1]
    frame = Frame(page.number, width, height, -turns % 4)
    usual = _TYPE_SIZE * scale * median(reading.height for reading in readings)
    usual = _snapped(usual, body_size)
    legible, illegible = [], []
    for reading in readings:
        size = _snapped(_TYPE_SIZE * scale * reading.height, usual)
        draft = Draft(list(_words(reading, scale)), size, bold=False, italic=False)
        line = frame.line(draft)
        if any(_covers(known, line) for known in page.lines):
            continue
        if reading.confidence >= _LEGIBLE:
            legible.append(draft)
        else:
            illegible.append(line)
    if not legible:
        return page
    found = [frame.line(draft) for draft in in_reading_order(legible)]
    above = [line for line in page.lines if line.top < found[0].top]
    lines = [*above, *found, *(line for line in page.lines if line not in above)]
    return page._replace(lines=lines, scanned=False, illegible=tuple(illegible))


def _read_upright(image: "Image") -> tuple[int, list[_Reading]]:
    """Paper goes through a scanner any way up. Gives the clockwise quarter turns that right it."""
    attempts = {0: _read(image)}
    if attempts[0] and not _mostly_legible(attempts[0]):
        tall = sum(reading.height > reading.width for reading in attempts[0])
        for turns in (1, 3) if 2 * tall > len(attempts[0]) else (2,):
            attempts[turns] = _read(image.rotate(-90 * turns, expand=True))
            if _mostly_legible(attempts[turns]):
                return turns, attempts[turns]
    return 0, attempts[0]


def _mostly_legible(readings: list[_Reading]) -> bool:
    """By length on the page, so that lines in a script which the engine lacks count in full."""
    sure = sum(r.width for r in readings if r.confidence > 0.9 and r.width > r.height)
    return sure > 0.6 * sum(max(r.width, r.height) for r in readings)


def _read(image: "Image") -> list[_Reading]:
    result = _engine()(image, return_word_box=True)
    if not getattr(result, "txts", None):
        return []
    lines = zip(
        result.txts, result.scores, result.boxes.tolist(), result.word_results, strict=False
    )
    return [_Reading(*line) for line in lines if line[0].strip()]


@cache
def _engine() -> Any:
    # Before the imports: the runtime reports to its maker by default, and each library would
    # start a thread for every core, with address space that counts against the memory limit.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1")
    os.environ.update(OPENCV_FOR_THREADS_NUM="1")
    import rapidocr

    # Without a path, a model that is missing or differs would be downloaded.
    models = Path(rapidocr.__file__).with_name("models")
    return rapidocr.RapidOCR(
        params={
            "Det.model_path": str(max(models.glob("*_det_*.onnx"))),
            "Rec.model_path": str(max(models.glob("*_rec_*.onnx"))),
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def _snapped(size: float, usual: float) -> float:
    """Boxes vary with the letters in them, so only a marked difference is another size of type."""
    return usual if 0.75 * usual < size < 1.5 * usual else round(size, 1)


def _words(reading: _Reading, scale: float) -> Iterator[Word]:
    """The line's own text decides. If the word boxes disagree with it, each gets the line's."""
    pieces = [(text.strip(), corners) for text, _, corners in reading.words or () if text.strip()]
    if "".join(text for text, _ in pieces) != "".join(reading.text.split()):
        pieces = [(text, reading.corners) for text in reading.text.split()]
    end = 0
    for text, corners in pieces:
        start = reading.text.find(text, end)
        xs, ys = ([value * scale for value in axis] for axis in zip(*corners, strict=True))
        for at in range(0, len(text), 200):  # A packed word has a limited length.
            spaced = start > end and not at
            yield Word(text[at : at + 200], min(xs), min(ys), max(xs), max(ys), spaced)
        end = start + len(text)


def _covers(known: Line, line: Line) -> bool:
    left, top, right, bottom = line.box
    x, y = (left + right) / 2, (top + bottom) / 2
    return known.box[0] <= x <= known.box[2] and known.box[1] <= y <= known.box[3]
