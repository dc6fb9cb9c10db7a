"""The short cuts that keep lists quick at a million claims change nothing that is listed."""

import csv
import re
from io import StringIO

from hypothesis import given
from hypothesis import strategies as st

from reviewer.spreadsheets import for_people
from tests import workspace
from tests.answers.helpers import first, listed, queries_of
from tests.review.impacts import LOWER_FARE
from tests.workspace import claim, expect, quoting

RAIL = "Rail travel is booked in standard class."
QUERIES = {
    "/answers/?document=travel": 11,
    "/queue/?document=travel": 34,
    "/queue/?assistant=helpdesk": 31,
    "/cases/": 28,
    "/insights/claims/?measure=claim": 16,
    "/library/travel/versions/2/changes/": 18,
    "/library/travel/versions/2/changes/?of=withdrawal": 16,
}


def test_either_way_in_finds_the_same(helpdesk, lead, monkeypatch):
    workspace.document("rail", RAIL)
    by_rail = claim("Go standard.", quoting(RAIL, "rail"))
    sent = [helpdesk.submit(claim(), by_rail, by_rail) for _ in range(4)]
    helpdesk.submit()
    rejected = lead.reject(sent[0]["claims"][1])["id"]
    for each in sent[1]["claims"]:
        lead.decide(each)
    lead.reject(first(sent[0]))
    ids = [answer["id"] for answer in sent]

    def found():
        page = expect(200, lead.get("/answers", document="rail"))
        cases = expect(200, lead.get("/cases", document="rail"))["results"]
        return (
            [answer["id"] for answer in page["results"]],
            listed(lead, document="rail", cursor=page["next_cursor"]),
            listed(lead, document="rail", status="approved"),
            [each["case"]["id"] for each in cases],
            re.search(r"(\d+) claims: ", lead.pages.get("/queue/?document=rail").text)[1],
        )

    monkeypatch.setattr("reviewer.paging.PAGE_SIZE", 2)
    expected = ([ids[3], ids[2]], [ids[1], ids[0]], [ids[1]], [rejected], "5")
    assert found() == expected
    monkeypatch.setattr("reviewer.answers.listing.TRIED_FIRST", 2)
    monkeypatch.setattr("reviewer.review.answering.backlog.PAGE_SIZE", 1)
    monkeypatch.setattr("spans.among.MOST_NAMED", 1)
    assert found() == expected

    page = lead.pages.get("/answers/", {"status": "approved"}).text
    assert (page.count("✓ Releasable"), page.count('class="dot accepted"')) == (1, 3)

    monkeypatch.setattr("reviewer.telemetry.members.BATCH", 5)
    download = lead.get("/telemetry/claims", measure="claim", download=True).getvalue()
    lines = [row["claim_id"] for row in csv.DictReader(StringIO(download.decode("utf-8-sig")))]
    assert len(lines) == len(set(lines)) == 13


def test_the_heaviest_pages_take_a_fixed_number_of_queries(helpdesk, lead):
    for _ in range(3):
        lead.reject(first(helpdesk.submit(claim(), claim())))
        lead.decide(first(helpdesk.submit()))
    workspace.document("travel", LOWER_FARE)
    for path in ("/cases/", "/insights/"):  # They catch up with the ledger first.
        lead.pages.get(path)
    assert {path: len(queries_of(lambda p=path: lead.pages.get(p))) for path in QUERIES} == QUERIES


@given(st.text("a =+@-;'\"\t\r\n", max_size=8))
def test_an_apostrophe_goes_wherever_a_spreadsheet_could_begin_a_formula(text):
    expected = "".join(
        "'" * ((at == 0 or text[at - 1] in ";\t\r\n") and is_formula(text[at:])) + character
        for at, character in enumerate(text)
    )
    assert for_people(text) == expected


def is_formula(text):
    return text.lstrip(' "\t\r\n').startswith(tuple("=+@-"))
