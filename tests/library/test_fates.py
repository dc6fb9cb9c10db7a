import pytest
from django.utils.formats import date_format

from reviewer.library.links import passage_path
from tests.review.impacts import BOTH, LOWER_FARE, address, in_days
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, document

pytestmark = pytest.mark.django_db


def link_to(version, words):
    start = version.content.text.index(words)
    return passage_path(version, start, start + len(words))


def test_a_link_to_a_superseded_passage_says_what_became_of_it(travel, librarian):
    new = document("travel", LOWER_FARE)

    edited, same = (librarian.pages.get(link_to(travel, x)).text for x in (FARE_RULE, RECEIPT_RULE))

    assert "Passage edited" in edited
    assert link_to(new, FARE_RULE.replace("500", "300")).replace("&", "&amp;") in edited
    assert f"{address()}?from=1&change=1" in edited
    assert ">Unchanged<" in same


def test_a_removed_passage_links_to_where_it_stood(travel, librarian):
    document("travel", TRAVEL.replace(RECEIPT_RULE, ""))

    assert "/versions/2/?at=" in librarian.pages.get(link_to(travel, RECEIPT_RULE)).text


def test_versions_that_were_never_compared_are_compared_after_the_page(travel, librarian):
    document("travel", LOWER_FARE)
    document("travel", BOTH)
    link = link_to(travel, RECEIPT_RULE)
    fragment = link.replace("/?", "/fate/?")

    assert fragment in librarian.pages.get(link).text
    assert "Passage edited" in librarian.pages.get(fragment).text
    beyond = librarian.pages.get("/library/travel/versions/1/fate/?start=9000&end=9001")
    assert (beyond.status_code, beyond.text.strip()) == (200, "")


def test_a_waiting_version_is_announced_wherever_the_document_is(travel, librarian):
    day = date_format(document("travel", LOWER_FARE, effective=in_days(30)).effective_from)

    for path in ("/library/", "/library/?q=receipts", link_to(travel, FARE_RULE)):
        assert f"Changes on {day}" in librarian.pages.get(path).text
    assert f"which takes effect on {day}" in librarian.pages.get(link_to(travel, FARE_RULE)).text
    assert librarian.get("/documents/travel").json()["changes_on"].startswith(in_days(30))
