import io
import json

import pypdfium2
import pytest
from PIL import Image

from spans.extraction import Unreadable, extract
from spans.extraction.pdf import boxes_for, render_page
from spans.extraction.result import PageRun
from tests.spans.pdfs import FULL_LINE, build, ink, line, lines, read


def shown(data, page=1):
    return Image.open(io.BytesIO(render_page(data, page)))


def boxes(extracted, words):
    stored = [PageRun(*row) for row in json.loads(json.dumps(extracted.page_runs))]
    start = extracted.text.index(words)
    return boxes_for(stored, start, start + len(words))


def write(pdf, y, before, dark, after):
    """Only the middle part leaves ink, to compare a box with."""
    x = 72
    for text, shade in [(before, 255), (dark, 0), (after, 255)]:
        pdf.set_text_color(shade)
        pdf.text(x, y, text)
        x += pdf.get_string_width(text)


@pytest.mark.parametrize(
    ("rotation", "text_angle"), [(0, 0), (90, 0), (180, 0), (270, 0), (90, 90), (0, 180), (0, 270)]
)
def test_a_box_covers_its_words_on_a_rotated_and_cropped_page(rotation, text_angle):
    pdf = build([line("Cropped away", 780)])
    with pdf.rotation(text_angle, 250, 250):
        write(pdf, 120, "Staff must ", "keep every receipt", " for a year.")
    document = pypdfium2.PdfDocument(bytes(pdf.output()))
    document[0].set_cropbox(40, 300, 500, 750)
    document[0].set_rotation(rotation)
    document.save(saved := io.BytesIO())

    extracted = extract(saved.getvalue(), "policy.pdf")

    [box] = boxes(extracted, "keep every receipt")
    assert box[1:] == pytest.approx(ink(shown(saved.getvalue())), abs=0.008)
    assert [(p.kind, p.text) for p in extracted.set_aside] == [("outside_page", "Cropped away")]


def test_a_passage_is_boxed_on_both_sides_of_a_page_break():
    pdf = build([line(" ", 700)])
    write(pdf, 700, FULL_LINE.removesuffix("receipt and"), "receipt and", "")
    pdf.add_page()
    write(pdf, 90, "", "claim promptly", " after the trip.")
    data = bytes(pdf.output())

    found = boxes(extract(data, "policy.pdf"), "receipt and claim promptly")

    assert [box.page for box in found] == [1, 2]
    for box in found:
        assert box[1:] == pytest.approx(ink(shown(data, box.page)), abs=0.008)


def test_a_hyphenated_word_is_boxed_on_both_lines():
    page = lines("Any reimbursement needs approval, and every reim-", "bursement is audited.")
    first, second = boxes(read(build(page)), "every reimbursement")
    assert first.left > second.right
    assert first.top < second.top


def test_a_run_without_words_is_boxed_whole():
    assert boxes_for([PageRun(0, 9, 1, 0.1, 0.2, 0.3, 0.4)], 2, 4) == [(1, 0.1, 0.2, 0.3, 0.4)]


@pytest.mark.parametrize(
    ("paper", "pixels"), [((600, 900), (1400, 2100)), ((100, 10_000), (40, 4000))]
)
def test_a_page_image_has_a_bounded_size(paper, pixels):
    pdf = build()
    pdf.add_page(format=paper)
    image = shown(bytes(pdf.output()))
    assert (image.format, image.size) == ("JPEG", pixels)


@pytest.mark.parametrize("page", [0, 2])
def test_a_missing_page_is_refused(page):
    with pytest.raises(Unreadable, match=f"no page {page}"):
        render_page(bytes(build([]).output()), page)
