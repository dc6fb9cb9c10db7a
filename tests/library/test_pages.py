import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.jobs import outbox
from reviewer.library.links import passage_path, version_path
from spans.models import Document, Version
from tests import workspace
from tests.workspace import FARE_RULE, TRAVEL


def file(name="leave.md", content="# Annual leave\n\nLeave is 25 days."):
    return SimpleUploadedFile(name, content.encode())


def marked(page):
    return [unescape(text) for text in re.findall(r"<mark>(.*?)</mark>", page.text, re.S)]


def link_to(version, quote):
    start = version.content.text.index(quote)
    return passage_path(version, start, start + len(quote))


def test_the_library_lists_and_searches_only_what_one_may_read(stranger, travel, salaries):
    listing = stranger.pages.get("/library/").text
    assert "Travel policy" in listing
    assert "salaries" not in listing
    results = stranger.pages.get("/library/", {"q": "fare bonus"}).text
    assert FARE_RULE in results
    assert "zebra" not in results


def test_the_library_takes_no_more_queries_as_it_grows(reviewer, travel):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert reviewer.pages.get("/library/").status_code == 200
        return len(captured)

    before = queries()
    for key in "abc":
        workspace.document(key, "A rule.")
    assert queries() == before


def test_a_document_that_is_not_in_force_yet_can_be_opened(reviewer):
    future = workspace.document("future", "A rule.", effective="2999-01-01")
    assert version_path(future) in reviewer.pages.get("/library/").text
    assert "Not in force" in reviewer.pages.get(version_path(future)).text


def test_a_link_opens_the_cited_version_and_says_that_a_newer_exists(reviewer, travel):
    workspace.document("travel", TRAVEL.replace("$500", "$300"))
    page = reviewer.pages.get(link_to(travel, FARE_RULE))
    assert marked(page) == [FARE_RULE]
    assert "Open version 2" in page.text


def test_a_documents_words_are_shown_as_text_and_marked_exactly(reviewer):
    quote = "<script>alert(1)</script> &amp;\r\nthe e\u0301nd"
    version = workspace.document("odd", f"🌴 Type {quote} here.", suffix=".txt")
    page = reviewer.pages.get(link_to(version, quote))
    assert marked(page) == [quote]
    assert "<script>alert" not in page.text


def test_a_long_document_is_read_in_parts_that_leave_nothing_out(reviewer):
    rules = [f"Rule {number} applies to all members of staff." for number in range(800)]
    path = version_path(workspace.document("long", "\n\n".join(rules)))
    parts, query = [], ""
    while query is not None:
        parts.append(reviewer.pages.get(path + query).text)
        more = re.search(r'href="([^"]+)">Continue reading', parts[-1])
        query = more and unescape(more[1])
    assert len(parts) > 1
    assert re.findall(r"Rule \d+ [^.]+\.", "".join(parts)) == rules


@pytest.mark.parametrize("query", ["start=x", "start=-1&end=4", f"at={10**30}"])
def test_a_broken_link_is_refused(reviewer, travel, query):
    assert reviewer.pages.get(f"{version_path(travel)}?{query}").status_code == 422


def test_forbidden_and_missing_pages_look_the_same(stranger, salaries):
    for page in ("1", "add"):
        hidden, missing = (
            stranger.pages.get(f"/library/{key}/versions/{page}/") for key in ("salaries", "none")
        )
        assert hidden.status_code == missing.status_code == 404
        assert str(hidden.context["refusal"]) == str(missing.context["refusal"])


def test_a_librarian_adds_a_document_and_sees_it_being_read(librarian):
    page = librarian.pages.post("/library/add/", {"file": file(), "groups": "hr"}, follow=True)
    assert "being read" in page.text
    outbox.run_due()
    assert "Leave is 25 days." in librarian.pages.get("/library/leave/versions/1/").text
    document = Document.objects.get()
    assert (document.title, document.group_names) == ("Annual leave", ["hr"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"groups": []}, "at least one group"),
        ({"groups": "board"}, "not one of the available"),
        ({"key": "travel"}, "already has the key"),
        ({"key": "a//b"}, "not a key"),
        ({"effective_from": "March"}, "not a whole date"),
    ],
)
def test_the_form_says_why_a_document_was_not_added(librarian, travel, fields, cause):
    page = librarian.pages.post("/library/add/", {"file": file(), "groups": "hr"} | fields)
    assert cause in page.text
    assert Version.objects.count() == 1


def test_a_librarian_adds_a_version_once(librarian, travel):
    def send():
        fields = {"file": file(), "effective_from": "2026-03-01"}
        return librarian.pages.post("/library/travel/versions/add/", fields, follow=True)

    assert send().redirect_chain == [("/library/travel/versions/2/", 302)]
    assert "Nothing changed" in send().text


def test_a_failed_version_shows_its_cause(librarian):
    failed = workspace.document("scan", b"%PDF-1.7 cut short", suffix=".pdf")
    assert "Could not be read" in librarian.pages.get("/library/").text
    assert failed.extraction.error in unescape(librarian.pages.get(version_path(failed)).text)


def test_a_reviewer_cannot_add_anything(reviewer, travel):
    for path in ("/library/add/", "/library/travel/versions/add/"):
        assert reviewer.pages.post(path, {"file": file(), "groups": "everyone"}).status_code == 403
