import io

import pytest
from PIL import Image

from spans.extraction import Unreadable
from spans.extraction.pdf import boxes_for, ocr, page_list, render_page
from tests.needs import need
from tests.spans.pdfs import FULL_LINE, build, ink, line, lines, read


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@pytest.fixture
def with_ocr():
    need(ocr.is_installed(), "The ocr extra is not installed.")


def photograph(page):
    return Image.open(io.BytesIO(render_page(bytes(build(page).output()), 1)))


def add_scan(pdf, image=None, stamp=""):
    image = image or Image.new("L", (612, 792), 250)
    paper = (612, 792) if image.height > image.width else (792, 612)
    pdf.add_page(format=paper)
    pdf.image(image, 0, 0, *paper)
    if stamp:
        pdf.set_font("Helvetica", "", 11)
        pdf.text(72, 30, stamp)
    return pdf


def unread(extracted):
    return [part.page for part in extracted.set_aside if part.kind == "page_without_text"]


@pytest.mark.parametrize("stamp", ["", "Received 3 May by the records office"])
def test_a_scanned_page_is_recorded_and_a_blank_one_is_not(without_ocr, stamp):
    extracted = read(add_scan(build(lines("Ask first."), []), stamp=stamp))
    assert (extracted.pages, unread(extracted), extracted.ocr_pages) == (3, [3], [])


@pytest.mark.parametrize("stamp", ["", "Received 3 May by the records office"])
def test_a_scan_is_refused_with_its_pages_and_a_remedy(without_ocr, stamp):
    with pytest.raises(Unreadable, match=r"pages 1–2\.[^`]*with the ocr extra\.$"):
        read(add_scan(add_scan(build(), stamp=stamp)))


def test_a_logo_is_not_recorded_and_a_large_picture_is(without_ocr):
    pdf = build()
    for side in (50, 400):
        pdf.add_page()
        pdf.set_font("Helvetica", "", 11)
        pdf.image(Image.new("L", (20, 20)), 72, 300, side, side)
        for row in range(8):
            pdf.text(72, 120 + 14 * row, FULL_LINE)
    assert [(part.kind, part.page) for part in read(pdf).set_aside] == [("image", 2)]


def test_pages_are_listed_in_ranges():
    assert page_list([4]) == "page 4"
    assert page_list([1, 2, 3, 7]) == "pages 1–3, 7"


def test_a_stamped_scan_is_read_column_by_column(with_ocr):
    left = [
        "Staff who travel must keep all",
        "of the receipts that they get and",
        "send them in within thirty days.",
    ]
    right = [
        "Managers who approve a claim",
        "must check each of the receipts",
        "before any money is paid out.",
    ]
    page = [
        line(t, 120 + 14 * n, x=x) for c, x in [(left, 72), (right, 320)] for n, t in enumerate(c)
    ]

    extracted = read(add_scan(build(lines("Ask first.")), photograph(page), stamp="Filed 3 May"))

    assert " ".join(extracted.text.split()) == " ".join(["Ask first. Filed 3 May", *left, *right])
    assert (extracted.ocr_pages, unread(extracted)) == ([2], [])


def test_a_sideways_scan_is_read_with_boxes(with_ocr):
    scan = photograph(lines(FULL_LINE)).rotate(90, expand=True)
    opening = photograph(lines("Staff who travel")).rotate(90, expand=True)

    extracted = read(add_scan(build(), scan))

    assert extracted.text == FULL_LINE
    [box] = boxes_for(extracted.page_runs, 0, len("Staff who travel"))
    assert box[1:] == pytest.approx(ink(opening), abs=0.012)


def test_a_scan_with_nothing_legible_is_still_recorded(with_ocr):
    extracted = read(add_scan(build(lines("Ask first."))))
    assert (extracted.ocr_pages, unread(extracted)) == ([], [2])
