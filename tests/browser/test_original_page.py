from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests import workspace
from tests.browser.desk import decided
from tests.spans.pdfs import build, ink, line
from tests.workspace import claim, quoting

QUOTE = "Fares below five hundred dollars need no approval from anyone"


def cite_across_a_page_break(helpdesk):
    pdf = build(
        [line("Fares below five hundred dollars need no approval", 700)],
        [line("from anyone", 90)],
    )
    workspace.document("fares", bytes(pdf.output()), suffix=".pdf")
    helpdesk.submit(claim("No approval is needed.", quoting(QUOTE, "fares")), claim())


def test_the_boxes_cover_the_words_on_both_sides_of_a_page_break(helpdesk, open_desk):
    cite_across_a_page_break(helpdesk)
    desk = open_desk()
    desk.press("o")
    pages = desk.page.locator(".printed")
    expect(pages).to_have_count(2)
    desk.page.wait_for_function("() => [...document.images].every((each) => each.naturalWidth)")
    expect(pages.first.locator("path")).to_be_in_viewport()
    for page in pages.all():
        picture, box = page.locator("img"), page.locator("path").bounding_box()
        frame = picture.bounding_box()
        drawn = desk.page.request.get(picture.get_attribute("src")).body()
        left, top, right, bottom = ink(Image.open(BytesIO(drawn)))
        assert abs(frame["x"] + left * frame["width"] - box["x"]) < 8
        assert abs(frame["x"] + right * frame["width"] - box["x"] - box["width"]) < 8
        assert abs(frame["y"] + top * frame["height"] - box["y"]) < 8
        assert abs(frame["y"] + bottom * frame["height"] - box["y"] - box["height"]) < 8


def test_the_text_comes_back_and_the_keys_still_work(helpdesk, open_desk):
    cite_across_a_page_break(helpdesk)
    desk = open_desk()
    desk.click("Original page")
    expect(desk.marks).to_be_hidden()
    desk.press("o")
    expect(desk.marks).to_have_text(QUOTE)
    desk.press("o", "a")
    assert decided() == [(1, "accept")]
    expect(desk.marks).to_be_visible()
    expect(desk.button("Original page")).to_have_count(0)
