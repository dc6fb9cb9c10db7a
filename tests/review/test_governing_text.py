"""The review screen shows what governs a passage, however far away it stands."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import workspace
from tests.review.screen import open_claim
from tests.workspace import claim, quoting

FILLER = "Nothing here bears on flights. " * 90
RULE = "Flights with a Total Fare below $500 need no approval.[^1]"
POLICY = f"""\
## 1 Definitions

"Total Fare" means the price with taxes and <b>baggage</b> & seats.

{FILLER}

## 2 Flights

{RULE} This does not apply to travel under section 4.

## 3 Repaid costs

These are repaid only with a receipt:

{"".join(f"- Cost number {number}, which is an ordinary one{chr(10)}" for number in range(60))}\
- Taxis

## 4 Client travel

The partner approves it in advance.

[^1]: Never in December.
"""


@pytest.fixture
def asides(helpdesk, reviewer):
    workspace.document("policy", POLICY)

    def asides(*quotes):
        answer = helpdesk.submit(claim("So.", *(quoting(each, "policy") for each in quotes)))
        screen = open_claim(reviewer, answer["claims"][0])
        assert screen.marks == list(quotes)
        found = re.findall(r'<aside class="distant">(.*?)</aside>', screen.html, re.DOTALL)
        return [" ".join(re.sub("<.*?>", "", each).split()) for each in found]

    return asides


def test_a_footnote_a_clause_referred_to_and_a_definition_are_shown_beside_the_rule(asides):
    footnote, reference, definition = asides("need no approval")
    assert footnote.startswith("Footnote") and footnote.endswith("Never in December.")
    assert reference == "Referred to above · 4 Client travel The partner approves it in advance."
    assert definition.startswith("Definition") and definition.endswith("baggage &amp; seats.")


def test_the_last_item_of_a_long_list_comes_with_its_lead_in(asides):
    (lead_in,) = asides("Taxis")
    assert lead_in.endswith("These are repaid only with a receipt:")


def test_what_is_in_sight_is_not_repeated(asides):
    assert asides("Cost number 0,") == []


def test_more_distant_parts_take_no_more_queries(asides):
    counts = []
    for quotes in (["Taxis"], ["Taxis"], ["Taxis", "need no approval"]):
        with CaptureQueriesContext(connection) as queries:
            asides(*quotes)
        counts.append(sum('FROM "spans_span"' in query["sql"] for query in queries))
    assert counts[1] == counts[2] == 4  # Two are the checker's, whose job has not run.
