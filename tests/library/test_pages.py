import re
from html import unescape
from urllib.parse import quote

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from reviewer.jobs import outbox
from reviewer.library.links import passage_path, version_path
from tests import workspace
from tests.workspace import FARE_RULE, TRAVEL

VIEWS = ["history", "manage", "versions/1"]
VIEWS += [f"versions/1/{part}" for part in ("find", "set-aside", "original")]
CHANGES = ["title", "review-by", "withdraw", "reinstate", "groups", "versions/1/void"]
PAGES = [("get", each) for each in VIEWS] + [("post", each) for each in CHANGES]


def marked(page):
    return [unescape(text) for text in re.findall(r"<mark>(.*?)</mark>", page.text, re.S)]


def link_to(version, words):
    start = version.content.text.index(words)
    return passage_path(version, start, start + len(words))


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
    words = "<script>alert(1)</script> &amp;\r\nthe e\u0301nd"
    version = workspace.document("odd", f"🌴 Type {words} here.", suffix=".txt")
    page = reviewer.pages.get(link_to(version, words))
    assert marked(page) == [words]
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


def test_a_failed_version_shows_its_cause(librarian):
    failed = workspace.document("scan", b"%PDF-1.7 cut short", suffix=".pdf")
    assert "Could not be read" in librarian.pages.get("/library/").text
    assert failed.extraction.error in unescape(librarian.pages.get(version_path(failed)).text)


def test_a_version_says_that_it_is_being_read_until_it_is(reviewer):
    path = version_path(workspace.document("leave", "Leave is 25 days.", indexed=False))
    assert "being read" in reviewer.pages.get(path).text
    assert "no text" in reviewer.pages.get(f"{path}set-aside/").text
    outbox.run_due()
    assert "Leave is 25 days." in reviewer.pages.get(path).text


def test_a_document_is_found_by_its_title_or_key(librarian, travel, salaries):
    workspace.document("hr/été", "A rule.")

    def found(query):
        rows = librarian.pages.get("/library/", {"q": query}).context["rows"]
        return [row.document.key for row in rows]

    assert found("POLICY trav") == ["travel"]
    assert found("ÉTÉ") == ["hr/été"]
    assert found("salaries") == found("%") == found('"') == []


def test_the_list_shows_and_filters_by_state(librarian, travel):
    for key in ("gone", "late", "mistaken"):
        workspace.document(key, "A rule.")
    workspace.document("travel", "A new rule.", effective="2999-01-01")
    librarian.pages.post("/library/gone/withdraw/")
    librarian.pages.post("/library/late/review-by/", {"day": "2020-01-31"})
    librarian.pages.post("/library/mistaken/versions/1/void/", {"reason": "A draft."})
    page = librarian.pages.get("/library/").text
    for words in ("Withdrawn ", "Overdue", "Every version is voided", "Changes on 1 Jan 2999"):
        assert words in page
    for state, key in (("withdrawn", "gone"), ("overdue", "late")):
        (row,) = librarian.pages.get("/library/", {"state": state}).context["rows"]
        assert row.document.key == key


@pytest.mark.parametrize(("method", "address"), PAGES)
def test_forbidden_and_missing_pages_look_the_same(stranger, salaries, method, address):
    fields = {"title": "Mine", "reason": "No.", "groups": "everyone", "q": "zebra"}
    hidden, missing = (
        getattr(stranger.pages, method)(f"/library/{key}/{address}/", fields)
        for key in ("salaries", "none")
    )
    assert hidden.status_code == missing.status_code == 404
    assert str(hidden.context["refusal"]) == str(missing.context["refusal"])


@pytest.mark.parametrize("address", CHANGES)
def test_only_a_librarian_changes_a_document_and_only_by_post(reviewer, librarian, travel, address):
    fields = {"title": "Mine", "reason": "No.", "groups": "everyone"}
    assert reviewer.pages.post(f"/library/travel/{address}/", fields).status_code == 403
    assert librarian.pages.get(f"/library/travel/{address}/", fields).status_code == 405


def test_a_reviewer_is_offered_no_changes(reviewer, travel):
    assert reviewer.pages.get("/library/travel/manage/").status_code == 403
    assert "<form" not in reviewer.pages.get("/library/travel/history/").text


@pytest.mark.parametrize("key", ["add", "hr/history", "a/versions/1", "hr/groups", "é ?#%"])
def test_any_key_reaches_its_own_pages(librarian, key):
    workspace.document(key, "A rule.")
    for address in VIEWS:
        assert librarian.pages.get(f"/library/{quote(key)}/{address}/").status_code == 200


def test_a_documents_own_address_leads_to_the_version_in_force(reviewer, salaries):
    workspace.document("hr/leave", "Old.")
    current = workspace.document("hr/leave", "Current.")
    workspace.document("hr/leave", "Future.", effective="2999-01-01")
    assert reviewer.pages.get("/library/hr/leave/").url == version_path(current)
    for key in ("salaries", "none"):
        assert reviewer.pages.get(f"/library/{key}/").status_code == 404


def test_a_group_that_nobody_is_in_is_warned_of(librarian, travel):
    def told(others):
        fields = {"groups": "hr", "others": others}
        page = librarian.pages.post("/library/travel/groups/", fields, follow=True)
        (message,) = page.context["messages"]
        return message.level_tag, "Nobody is in stafff" in str(message)

    assert told("Stafff") == ("warning", True)
    assert told("everyone") == ("success", False)
