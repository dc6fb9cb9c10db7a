"""Finding cases, and keeping the catalogue true to the facts."""

import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalset.cases import CaseFilter, rejections
from evalset.catalogue.models import Bookmark, Footing, Label, Listing
from evalset.catalogue.updating import catch_up
from evalset.wording import likeness
from reviewer.accounts.models import Risk
from reviewer.jobs import outbox
from reviewer.review.risk import raise_risk
from tests import workspace
from tests.answers.helpers import (
    REVISED,
    bonus_claim,
    exported,
    first,
    in_days,
    later,
    refusal,
    restricted_pay,
    undo,
)
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, expect, quoting


def listed(lead, **filters):
    return [x["case"]["id"] for x in expect(200, lead.get("/cases", **filters))["results"]]


def groups(lead, **filters):
    results = expect(200, lead.get("/cases", grouped=True, **filters))["results"]
    return [(each["case"]["id"], each["count"]) for each in results]


def test_each_filter_means_the_same_to_the_list_the_page_and_an_export(helpdesk, observed, lead):
    workspace.document("meals", "Lunch costs $9.")
    receipts = claim("Send it within 9 days.", quoting(RECEIPT_RULE))
    lunch = claim("Lunch is $5.", quoting("Lunch costs $9.", "meals"))
    answers = [
        helpdesk.submit(model="m1", prompt_version="7", answered_at=in_days(-10)),
        observed.submit(lunch, question="Où est le CAFÉ?"),
        helpdesk.submit(receipts),
    ]
    old = lead.reject(first(answers[0]))["id"]
    meal = lead.reject(first(answers[1]), "contradicted", "It is 100% more.")["id"]
    good = lead.decide(first(answers[2]))["id"]
    expect(201, lead.post("/cases", {"claim": first(answers[2])["id"]}))
    expect(200, lead.post("/cases/tags", {"cases": [meal, good], "add": ["Food"]}))
    expect(200, lead.post("/cases/tags", {"cases": [good], "remove": ["food"]}))
    expect(200, lead.post("/cases/exclusions", {"cases": [meal], "left_out": True}))
    workspace.document("travel", REVISED)

    for filters, ids in [
        ({}, [good, meal, old]),
        ({"reason": "contradicted", "kind": "amount", "assistant": "observed"}, [meal]),
        ({"model": "m1"}, [old]),
        ({"prompt_version": "7"}, [old]),
        ({"days": 7}, [good, meal]),
        ({"document": "meals"}, [meal]),
        ({"tag": " FOOD"}, [meal]),
        ({"q": "café  MORE"}, [meal]),
        ({"q": "%"}, [meal]),
        ({"q": "café flight"}, []),
        ({"positive": True}, [good]),
        ({"positive": False, "left_out": False}, [old]),
        ({"left_out": True}, [meal]),
        ({"stale": True}, [old]),
        ({"stale": False}, [good, meal]),
        ({"like": good}, [good]),
    ]:
        assert listed(lead, **filters) == ids, filters
        assert {str(x.pk) for x in rejections(lead.actor, CaseFilter(**filters))} == set(ids)
    assert [case["id"] for case in exported(lead)] == [good]
    page = lead.pages.get("/cases/", {"tag": "food"}).text
    assert (meal in page, good in page, '<option value="m1">' in page) == (True, False, True)
    counts = {"cases": 3, "positive": 1, "left_out": 1, "stale": 1, "tags": {"food": 1}}
    assert expect(200, lead.get("/cases/counts")) == counts
    for bad in ({"cursor": "x"}, {"cursor": "x", "grouped": True}, {"tags": "a"}, {"q": "\0"}):
        assert refusal(422, lead.get("/cases", **bad))


def test_duplicates_are_grouped_among_what_the_viewer_may_see(helpdesk, lead, stranger):
    both = workspace.person("both", "lead", groups=["compliance", "hr"])
    pay = restricted_pay(user_groups=["hr"])
    one = lead.reject(first(helpdesk.submit(claim("Fly freely."), question="May I fly?")))["id"]
    two = lead.reject(first(helpdesk.submit(claim("fly, FREELY"), question="may i  fly")))["id"]
    other = lead.reject(first(helpdesk.submit(claim("Fly freely."), question="Rail?")))["id"]
    hidden = pay.submit(claim("Fly freely!"), bonus_claim(), question="May I fly?")
    secret = both.reject(first(hidden))["id"]
    expect(200, both.post("/cases/tags", {"cases": [secret], "add": ["merger"]}))

    assert groups(both) == [(secret, 3), (other, 1)]
    assert (groups(lead), groups(stranger)) == ([(other, 1), (two, 2)], [])
    assert (listed(lead, like=one), listed(lead, like=secret)) == ([two, one], [])
    assert (len(exported(lead, like=one)), exported(lead, like=secret)) == (2, [])
    page = lead.pages.get("/cases/").text
    assert ("2 times" in page, "merger" in page) == (True, False)

    lead.pages.post("/cases/", {"cases": [two], "mark": "add", "tags": "air, Q3"})
    assert [case["tags"] for case in exported(both)] == [["air", "q3"]] * 2 + [[], ["merger"]]


@pytest.mark.parametrize("grouped", [False, True])
def test_paging_gives_each_once(helpdesk, lead, monkeypatch, grouped):
    for module in ("reviewer.paging", "evalset.catalogue.browsing"):
        monkeypatch.setattr(f"{module}.PAGE_SIZE", 2)
    claims = helpdesk.submit(*map(claim, ["A.", "B.", "C.", "a"]))["claims"]
    ids = [lead.reject(each)["id"] for each in claims][::-1]
    page = expect(200, lead.get("/cases", grouped=grouped))
    rest = expect(200, lead.get("/cases", grouped=grouped, cursor=page["next_cursor"]))
    found = [each["case"]["id"] for each in page["results"] + rest["results"]]
    assert (found, rest["next_cursor"]) == (ids[:3] if grouped else ids, None)


@given(st.lists(st.text(string.ascii_lowercase + "é", min_size=1), max_size=5), st.randoms())
def test_likeness_ignores_case_spacing_and_punctuation(words, chance):
    gaps = ["", " ", ", ", "\n", "\u2019", " - ", "\u00a0", "?!"]
    respelt = "".join(chance.choice([x, x.upper()]) + chance.choice(gaps) for x in words)
    assert likeness(respelt, respelt) == likeness(*[" ".join(words)] * 2)
    assert likeness(respelt, "x") != likeness(f"{respelt}x", "")


def test_likeness_keeps_what_changes_a_value():
    values = ["1.50", "150", "1 50", "$150", "€150", "150%", "-150", ".150", "1-50"]
    assert len({likeness("?", f"It is {each}.") for each in values}) == len(values)
    assert likeness("?", "It is $1,500.") == likeness("?", "it is $ 1500")


def test_a_version_that_falls_due_makes_a_case_stale_with_no_write(helpdesk, lead):
    case = lead.reject(first(helpdesk.submit()))["id"]
    workspace.document("travel", REVISED, effective=in_days(2))
    assert listed(lead, stale=True) == []
    with later(days=3):
        assert (listed(lead, stale=True), exported(lead)) == ([case], [])


def catalogue():
    footings = Footing.objects.values_list("listing", "document", "version", "start", "is_stale")
    labels = Label.objects.values_list("listing", "tag")
    return [sorted(rows) for rows in (Listing.objects.values_list(), labels, footings)]


def test_the_catalogue_that_followed_events_equals_one_read_anew(helpdesk, lead):
    chance, decided = random.Random(4), []
    answers = [helpdesk.submit(claim(), claim("Soon.", quoting(RECEIPT_RULE))) for _ in range(4)]
    waiting = [each for answer in answers for each in answer["claims"]]

    def decide():
        chosen = waiting.pop(chance.randrange(len(waiting)))
        decided.append(lead.reject(chosen) if len(waiting) % 3 else lead.decide(chosen))
        lead.post("/cases", {"claim": chosen["id"]})

    def on_a_case(path, **body):
        expect(200, lead.post(f"/cases/{path}", {"cases": [chance.choice(listed(lead))], **body}))

    def confirm():
        case = f"/cases/{chance.choice(listed(lead, stale=True))}"
        expect(201, lead.post(f"{case}/amendments", {"seen": lead.get(case).json()["seen"]}))

    def raise_one():
        answer_id = Listing.objects.latest("pk").answer_id
        raise_risk(actor=lead.actor, answer_id=answer_id, risk=Risk.HIGH, reason="A payment.")

    steps = [
        *[decide] * 7,
        lambda: on_a_case("tags", add=["a"]),
        lambda: workspace.document("travel", REVISED, indexed=False),
        outbox.run_due,
        confirm,
        lambda: undo(lead, decided[0]),
        lambda: on_a_case("exclusions", left_out=True),
        raise_one,
        lambda: workspace.document("travel", TRAVEL),
    ]
    catch_up()
    for step in steps:
        before = catalogue()
        step()
        catch_up()
        followed = catalogue()
        Bookmark.objects.all().delete()
        catch_up()
        assert before != followed == catalogue()
