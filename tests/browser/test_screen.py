from playwright.sync_api import expect

from tests import workspace
from tests.browser.desk import in_view
from tests.workspace import FARE_RULE, RECEIPT_RULE, claim, quoting

LAST_RULE = "Ferries are booked by the harbour office."


def filler(sentences, subject="Clause"):
    wording = "restates at some length that staff keep their records in good order"
    return " ".join(f"{subject} {number} {wording}." for number in range(sentences))


def test_the_passage_at_the_end_of_a_megabyte_is_in_view_at_once(helpdesk, open_desk):
    # Long sentences, because storing and flushing each one is what takes the time.
    clause = "staff keep their records in good order, and " * 20
    text = "\n\n".join([*(f"Under part {n}, {clause}so on." for n in range(1200)), LAST_RULE])
    assert len(text) > 2**20
    workspace.document("manual", text, suffix=".txt")
    far = claim("The harbour books ferries.", quoting(LAST_RULE, "manual"))
    helpdesk.submit(far, far)
    desk = open_desk()
    assert in_view(desk.marks)
    with desk.page.expect_response("**/decide/") as reply:
        desk.press("a")
    expect(desk.marks).to_have_text([LAST_RULE])
    assert in_view(desk.marks)
    assert len(reply.value.body()) < 20_000

    with desk.page.expect_popup() as popup:
        desk.page.get_by_role("link", name="Open document").click()
    popup.value.wait_for_load_state()
    assert in_view(popup.value.locator("mark"))


def test_a_quote_at_the_end_of_a_long_outside_passage_is_in_view(helpdesk, open_desk):
    sources = [{"id": "1", "text": f"{filler(80)} {LAST_RULE}"}]
    deep = {"source": "1", "quote": LAST_RULE}
    helpdesk.submit(claim("Alone.", deep), claim("Two.", deep, quoting(FARE_RULE)), sources=sources)
    desk = open_desk()
    assert in_view(desk.marks)
    desk.press("a")
    assert [in_view(mark) for mark in desk.marks.all()] == [True, True]


def test_the_mark_holds_exactly_the_quote(helpdesk, open_desk):
    quotes = [
        "Gifts 🎁 from a family 👨‍👩‍👧 are declared",
        "cafe\u0301 bills and re\u0301sume\u0301s are kept",
        "Taxis are repaid\r\nafter midnight",
        "Hotels  need  a receipt",
        "经理批准",
        "Tips stay here.\r\n\r\nSo do fines",
    ]
    text = (
        f"😀 Ne\u0301e  rules.\r\n\r\n{quotes[0]}. All {quotes[1]}.\r\n{quotes[2]}.  {quotes[3]}."
        f"\r\n\r\n所有航班须经{quotes[4]}后预订。\r\n\r\n{quotes[5]}.\r\n"
    )
    workspace.document("odd", text, suffix=".txt")
    outside = {"id": "1", "text": f"Not in the library. {text}"}
    helpdesk.submit(
        claim("In the library.", *(quoting(quote, "odd") for quote in quotes)),
        claim("Outside it.", *({"source": "1", "quote": quote} for quote in quotes)),
        sources=[outside],
    )
    desk = open_desk()
    for _ in range(2):
        exhibits = desk.page.locator(".exhibit").all()
        assert ["".join(each.locator("mark").all_text_contents()) for each in exhibits] == quotes
        desk.press("a")


def test_overlapping_citations_are_each_in_view_with_their_own_text(helpdesk, open_desk):
    quotes = [FARE_RULE, "the fare is below $500. This does not apply", RECEIPT_RULE]
    helpdesk.submit(claim("Cheap flights need only a receipt.", *map(quoting, quotes)))
    desk = open_desk()
    assert desk.marks.all_text_contents() == quotes
    assert [in_view(mark) for mark in desk.marks.all()] == [True] * 3
    expect(desk.button("below")).to_be_hidden()


def test_claims_that_share_sources_each_show_their_own(helpdesk, open_desk):
    sources = [{"id": str(n), "text": f"Wiki page {n} has its own rule."} for n in range(3)]
    helpdesk.submit(*(claim(f"See {n}.", {"source": n}) for n in "202"), sources=sources)
    desk = open_desk()
    for n in (2, 0, 2):
        assert desk.marks.all_text_contents() == [sources[n]["text"]]
        desk.press("a")


def test_citations_below_the_fold_are_announced_until_they_are_reached(helpdesk, open_desk):
    sources = [{"id": str(n), "text": filler(15, f"Page {n} line")} for n in range(4)]
    helpdesk.submit(claim("Kept.", *({"source": s["id"]} for s in sources)), sources=sources)
    desk = open_desk()
    more = desk.button("below")
    assert in_view(desk.marks.first)
    assert not in_view(desk.marks.last)
    assert in_view(more)
    expect(more).to_contain_text("3 more citations below")

    more.click()
    expect(more).to_contain_text("2 more citations below")
    assert in_view(desk.marks.nth(1))
    desk.press(*["ArrowDown"] * 12)
    expect(more).to_be_hidden()
    assert in_view(desk.marks.last)


def test_a_long_stacked_citation_is_not_cut_off_by_the_next(helpdesk, open_desk):
    workspace.document("manual", f"{filler(20, 'Rule')}\n\n{filler(12)}\n\n{filler(20, 'Note')}")
    helpdesk.submit(claim("Kept.", quoting(filler(12), "manual"), quoting(FARE_RULE)))
    assert in_view(open_desk().marks.first)


def test_a_late_claim_under_a_long_question_is_in_view_on_every_screen(helpdesk, open_desk):
    claims = [claim(filler(2, f"Claim {n} part")) for n in range(12)]
    answer = helpdesk.submit(*claims, question=filler(6, "Question"))
    desk = open_desk()
    for width, height in [(1440, 860), (1280, 720), (1024, 768), (768, 1024)]:
        desk.page.set_viewport_size({"width": width, "height": height})
        desk.page.goto(f"/review/claims/{answer['claims'][8]['id']}/")
        text = desk.page.locator("#claim-text")
        for part in (text, desk.button("Accept"), desk.button("Skip"), desk.marks):
            assert in_view(part), (width, part)
        desk.settle().press("r", "1")
        for part in (text, desk.correction, desk.button("Reject and add"), desk.marks):
            assert in_view(part), (width, part)
        assert desk.page.evaluate("document.documentElement.scrollWidth") == width


def test_markup_stays_text(helpdesk, open_desk):
    markup = '</textarea><img src="x" onerror="alert(1)"> <b hx-get="/">bold</b> &amp; {{ 1 }}'
    cited = claim(markup, {"source": "1"})
    source = {"id": "1", "title": markup, "text": markup}
    helpdesk.submit(cited, cited, question=markup, unknowns=[markup], sources=[source])
    desk = open_desk()
    for _ in range(2):
        for part in ("h1", "#claim-text", ".exhibit header b", "mark"):
            assert desk.page.locator(part).text_content() == markup
        assert desk.correction.input_value() == markup
        desk.press("/")
        expect(desk.option("bold")).to_be_attached()
        expect(desk.page.locator("img, b[hx-get]")).to_have_count(0)
        desk.press("Escape", "a")


def test_long_headings_push_nothing_out_of_a_citations_header(helpdesk, open_desk):
    headings = "".join(f"{'#' * level} {'A long heading ' * 7}\n\n" for level in (1, 2, 3, 4))
    workspace.document("deep", f"{headings}Fares are repaid.")
    helpdesk.submit(claim("So.", quoting("Fares are repaid.", "deep")))
    desk = open_desk()
    expect(desk.page.get_by_role("link", name="Open document")).to_be_in_viewport(ratio=1)
    expect(desk.button("Other evidence")).to_be_in_viewport(ratio=1)


def test_governing_text_below_the_fold_is_announced(helpdesk, open_desk):
    rule = f"{LAST_RULE[:-1]} for the Total Fare. {filler(40)}"
    definition = '"Total Fare" means the price with taxes.'
    workspace.document("manual", f"# Terms\n\n{definition}\n\n{filler(40)}\n\n# Ferries\n\n{rule}")
    helpdesk.submit(claim("Kept.", quoting("booked by the harbour office", "manual")))
    desk = open_desk()
    more, governing = desk.button("below"), desk.page.locator(".distant").last
    assert in_view(desk.marks.first) and not in_view(governing)
    expect(more).to_contain_text("More that governs it")
    for _ in desk.page.locator(".distant").all():
        if more.is_visible():
            more.click()
    expect(more).to_be_hidden()
    assert in_view(governing)
