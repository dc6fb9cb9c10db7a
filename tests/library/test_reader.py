import re
from functools import partial
from html import unescape

import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.library import lifecycle
from reviewer.library.links import version_path
from spans.models import Extraction
from tests import workspace
from tests.answers.helpers import queries_of
from tests.library.test_pages import link_to, marked
from tests.spans import pdfs
from tests.workspace import FARE_RULE, RECEIPT_RULE

FILLER = "Staff keep a record of what they spend on each day of a trip. " * 12


def handbook(chapters, key="handbook"):
    sections = (
        f"# Chapter {c}\n\n" + "".join(f"## Part {c}.{p}\n\n{FILLER}\n\n" for p in range(3))
        for c in range(chapters)
    )
    return workspace.document(key, "".join(sections))


def outline(page):
    return [entry.heading.text for entry in page.context["part"].outline]


@pytest.fixture
def printed(db):
    pages = [pdfs.lines(f"{topic} are repaid at cost.") for topic in pdfs.TOPICS]
    return workspace.document("costs", bytes(pdfs.build(*pages).output()), suffix=".pdf")


def test_every_span_carries_the_offsets_of_its_link(reviewer, travel):
    page = reviewer.pages.get(version_path(travel)).text
    shown = re.findall(r'data-start="(\d+)" data-end="(\d+)">([^<]*)', page)
    spans = travel.spans.order_by("start")
    assert [(int(a), int(b), unescape(text).strip()) for a, b, text in shown] == [
        (span.start, span.end, span.text) for span in spans
    ]


def test_a_passage_of_several_sentences_is_marked_exactly(reviewer, travel):
    words = f"reasonable fare. {FARE_RULE} This does"
    assert "".join(marked(reviewer.pages.get(link_to(travel, words)))) == words


def test_a_link_beyond_the_text_highlights_nothing_and_says_so(reviewer, travel):
    page = reviewer.pages.get(version_path(travel), {"start": 9000, "end": 9010})
    assert marked(page) == []
    assert "points to no passage" in page.text


def test_a_linked_passage_shows_its_distant_governing_text(reviewer):
    rule, far = "Flights are booked as section 9 requires.", "A partner approves them."
    text = f"## 1 Flights\n\n{rule}\n\n## 2 Records\n\n{FILLER * 20}\n\n## 9 Approval\n\n{far}"
    version = workspace.document("far", text)
    assert far not in reviewer.pages.get(version_path(version)).text
    assert far in reviewer.pages.get(link_to(version, rule)).text


def test_the_outline_unfolds_only_around_the_place(reviewer):
    headings = outline(reviewer.pages.get(link_to(handbook(20), "Part 19.1")))
    assert {"Chapter 0", "Chapter 19", "Part 19.2"} <= set(headings)
    assert "Part 0.1" not in headings


def test_a_very_long_outline_is_sampled_and_keeps_its_ends(reviewer):
    text = "".join(f"# Rule {n}\n\n{FILLER[:300]}\n\n" for n in range(350))
    headings = outline(reviewer.pages.get(link_to(workspace.document("long", text), "Rule 200")))
    assert {"Rule 0", "Rule 199", "Rule 201", "Rule 349"} <= set(headings)
    assert len(headings) < 200


def test_the_end_of_a_long_document_costs_what_its_start_does(reviewer):
    version = handbook(30)
    reviewer.pages.get(version_path(version))
    links = [link_to(version, words) for words in ("Part 0.1", "Part 29.1")]
    start, end = (queries_of(partial(reviewer.pages.get, link)) for link in links)
    assert len(start) == len(end) == 9
    assert not any("spans_content" in query for query in end)


def test_reading_backwards_leaves_nothing_out(reviewer):
    sentences = (f"Rule {n} holds{' always' * (n % 7) ** 2}." for n in range(500))
    version = workspace.document("long", "\n\n".join(sentences))
    at, shown = 10**6, set()
    while at is not None:
        part = reviewer.pages.get(version_path(version), {"at": at}).context["part"]
        at, shown = part.earlier, shown | {x.start for block in part.blocks for x in block.lines}
    assert shown == set(version.spans.values_list("start", flat=True))


def test_finding_covers_a_version_that_is_not_in_force(reviewer, travel):
    workspace.document("travel", "Nothing is repaid.")
    page = reviewer.pages.get(f"{version_path(travel)}find/", {"q": "DAYS receipt"})
    assert re.findall(r'href="([^"]+)&q=', page.text) == [link_to(travel, RECEIPT_RULE)]
    assert "<b>Receipt</b>s" in page.text


@pytest.mark.parametrize("query", ["%", "_", "(", "é(\\", "'", "<b>x", "a " * 500])
def test_any_text_can_be_sought(reviewer, travel, query):
    page = reviewer.pages.get(f"{version_path(travel)}find/", {"q": query})
    assert page.status_code == 200
    assert "<b>x" not in page.text


def test_what_is_found_comes_in_parts_that_leave_nothing_out(reviewer):
    path, starts = f"{version_path(handbook(2))}find/?q=record", []
    while path:
        part = reviewer.pages.get(path).text
        starts += re.findall(r"start=(\d+)", part)
        path = "".join(re.findall(r'hx-get="([^"]+)"', part))
    assert len(set(starts)) == len(starts) == 72


def test_the_original_page_has_the_passage_boxed(reviewer, printed):
    link = link_to(printed, "Meals are repaid") + "&view=original"
    page = reviewer.pages.get(link)
    assert re.findall(r"pages/(\d+)\.jpg", page.text) == ["3"]
    assert "<path" in page.text
    assert (page.context["part"].earlier, page.context["part"].later) == (2, 4)
    last = reviewer.pages.get(f"{link}&page=4")
    assert "<path" not in last.text
    assert 'rel="next"' not in last.text
    assert "Back to the passage" in last.text


def test_the_text_opens_at_a_page(reviewer, printed):
    page = reviewer.pages.get(version_path(printed), {"page": 3}).text
    assert "Meals" in page
    assert "Hotels" not in page
    assert reviewer.pages.get(version_path(printed), {"page": 5}).status_code == 422


def test_only_a_pdf_has_original_pages(reviewer, travel):
    page = reviewer.pages.get(version_path(travel), {"view": "original", "page": 7}).text
    assert FARE_RULE in page
    assert "Original page" not in page


def test_pages_read_by_ocr_are_badged(reviewer, printed, monkeypatch):
    monkeypatch.setattr(Extraction, "ocr_pages", property(lambda _: [2], lambda *_: None))

    def badged(**place):
        return ">OCR<" in reviewer.pages.get(version_path(printed), place).text

    assert badged(page=2)
    assert badged(page=2, view="original")
    assert not badged(page=3)
    assert not badged(page=3, view="original")


def test_the_reader_says_what_became_of_a_version(reviewer, travel):
    def page():
        return reviewer.pages.get(version_path(travel)).text

    assert 'class="notice' not in page().partition("<main")[2].partition("</main>")[0]
    lifecycle.set_review_by(actor=OPERATOR, key="travel", day=travel.uploaded_at.date())
    assert "overdue" not in page()
    past = travel.uploaded_at.date().replace(year=2020, day=1)
    lifecycle.set_review_by(actor=OPERATOR, key="travel", day=past)
    assert "Review is overdue" in page()
    lifecycle.set_withdrawn(actor=OPERATOR, key="travel", withdrawn=True)
    assert "was withdrawn" in page()
    lifecycle.void_version(actor=OPERATOR, key="travel", number=1, reason="An <early> draft.")
    assert "An &lt;early&gt; draft." in page()


def test_a_text_that_begins_with_pages_of_whitespace_opens_at_its_first_words(reviewer):
    workspace.document("airy", "\n" * 13_000 + "At last.", suffix=".txt")
    assert "At last." in reviewer.pages.get("/library/airy/versions/1/").text


def test_finding_matches_the_start_of_words_and_puts_the_phrase_first(reviewer):
    apart, phrase = "Log each audit of terminology.", "Keep audit logs."
    text = "\n\n".join(["Audit the terminology.", *[apart] * 60, phrase, "差旅政策API。"])
    path = f"{version_path(workspace.document('logs', text))}find/"
    first = reviewer.pages.get(path, {"q": "audit log"}).text
    rest = reviewer.pages.get(re.findall(r'hx-get="([^"]+)"', first)[0]).text
    hits = re.findall(r'<span dir="auto">(.*)</span>', first + rest)
    assert hits[0] == "Keep <b>audit</b> <b>log</b>s."
    assert hits[1:] == ["<b>Log</b> each <b>audit</b> of terminology."] * 60
    for query in ("政策", "API"):
        assert f"<b>{query}</b>" in reviewer.pages.get(path, {"q": query}).text
