from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.answers.models import Answer, ClaimState
from reviewer.jobs import outbox
from reviewer.library.actions import save_index
from reviewer.review.retiring import retire_answers
from reviewer.review.revisions import following
from spans.indexing import build_index
from spans.models import Comparison, Version
from tests import workspace
from tests.review.impacts import (
    BOTH,
    FARES,
    LOWER_FARE,
    RECEIPTS,
    SOONER,
    address,
    approved,
    figures,
    impact,
    in_days,
    page,
    void,
    withdraw,
)
from tests.workspace import RECEIPT_RULE, TRAVEL, claim, document, quoting

pytestmark = pytest.mark.django_db

UNDONE = {"claims": 2, "unchanged": 1, "edited": 1, "approvals_undone": 1, "answers": 1}
WAITING = UNDONE | {"waiting": 1, "answers_paused": 1}


@pytest.fixture
def answer(helpdesk, reviewer):
    return approved(helpdesk, reviewer, FARES, RECEIPTS)


def test_each_change_is_shown_with_the_claims_that_it_touches(answer, lead):
    document("travel", LOWER_FARE)
    fares = answer["claims"][0]

    (change,) = impact(lead)["changes"]
    shown = page(lead)

    assert figures(lead) == WAITING
    assert change["section"].endswith("1 Flights")
    assert [(x["id"], x["state"], x["fate"]) for x in change["claims"]] == [
        (fares["id"], "stale", "edited")
    ]
    assert "<del>$500" in shown
    assert "<ins>$300" in shown
    assert f"/answers/{answer['id']}/" in shown
    assert f"/review/claims/{fares['id']}/" in shown
    assert "/review/?lane=changed&document=travel" in shown
    assert RECEIPTS["text"] not in shown


def test_changed_conditions_and_removals_are_told_apart(answer, lead):
    document("travel", TRAVEL.replace("client travel", "any trip").replace(RECEIPT_RULE, ""))

    found = impact(lead)

    assert [x["claims"][0]["fate"] for x in found["changes"]] == ["context_changed", "removed"]
    assert found["figures"]["approvals_undone"] == 2


def test_it_still_tells_what_was_undone_after_reviews_and_later_revisions(answer, reviewer, lead):
    document("travel", BOTH)
    reviewer.decide(answer["claims"][0])
    reviewer.reject(answer["claims"][1])
    then = figures(lead)
    document("travel", BOTH.replace("$300", "$200"))

    assert then == {
        **{"claims": 2, "edited": 2, "approvals_undone": 2, "answers": 1},
        **{"accepted": 1, "rejected": 1},
    }
    assert figures(lead) == then
    assert "Now: source changed" in page(lead)
    assert figures(lead, 3).items() >= {"approvals_undone": 1, "waiting": 1}.items()


def test_a_claim_that_cites_a_still_older_version_is_undone_by_the_one_that_changed_it(
    answer, lead
):
    document("travel", SOONER)
    document("travel", BOTH)

    (change,) = impact(lead, 3)["changes"]

    assert [x["id"] for x in change["claims"]] == [answer["claims"][0]["id"]]
    assert figures(lead, 2) == WAITING
    expected = {name: count for name, count in WAITING.items() if name != "unchanged"}
    assert figures(lead, 3) == expected | {"already_outdated": 1}


def test_another_version_to_compare_with_changes_the_text_but_not_what_was_undone(answer, lead):
    document("travel", SOONER)
    document("travel", BOTH)

    changes = impact(lead, 3, **{"from": 1})["changes"]

    assert [x["claims"][0]["already_outdated"] for x in changes] == [False, True]
    assert figures(lead, 3, **{"from": 1}) == figures(lead, 3)
    assert impact(lead, 3, **{"from": 3})["change_count"] is None
    assert lead.pages.get(address(3), {"from": 9}).status_code == 404


def test_an_answer_that_was_retired_beforehand_is_left_out(answer, helpdesk, reviewer, lead):
    retire_answers(actor=lead.actor, answers=Answer.objects.all(), reason="")
    approved(helpdesk, reviewer, FARES, RECEIPTS)
    document("travel", LOWER_FARE)

    assert figures(lead) == WAITING


def test_text_that_only_moved_says_why_it_is_a_change(answer, lead):
    document(
        "travel", TRAVEL.replace(f"{RECEIPT_RULE} ", "").replace("## 2", f"{RECEIPT_RULE}\n\n## 2")
    )

    assert "The words are the same" in page(lead)


def test_a_long_change_is_cut_in_the_list_and_whole_by_itself(travel, lead):
    document("travel", TRAVEL + "\n" + "\n\n".join(clauses([5] * 200)))

    assert "Show more of this change" in page(lead)
    assert "f199" not in page(lead)
    assert "f199" in page(lead, change=1)


def test_a_claim_that_nobody_approved_is_paused_but_is_no_approval(helpdesk, lead):
    helpdesk.submit(FARES)
    document("travel", LOWER_FARE)

    assert figures(lead) == dict.fromkeys(
        ["claims", "edited", "answers", "waiting", "answers_paused"], 1
    )


def test_one_of_two_blind_reviews_is_not_given_away(travel, reviewer, teammate):
    sender = workspace.assistant("payments", risk="high")
    twice, _ = approved(sender, reviewer, FARES), approved(sender, reviewer, FARES)
    teammate.decide(twice["claims"][0])
    document("travel", LOWER_FARE)
    reviewer.decide(twice["claims"][0])

    assert figures(teammate).items() >= {"approvals_undone": 1, "waiting": 2}.items()
    teammate.decide(twice["claims"][0])
    assert figures(teammate).items() >= {"accepted": 1, "waiting": 1}.items()


def test_cases_go_stale_by_their_correct_evidence(helpdesk, reviewer, lead):
    cited, moved, unanswerable = helpdesk.submit(FARES, FARES, FARES)["claims"]
    reviewer.reject(cited)
    reviewer.reject(moved, "wrong_citation", None, citations=[quoting(RECEIPT_RULE)])
    reviewer.reject(unanswerable, "not_in_source", None, unanswerable=True)
    document("travel", LOWER_FARE)
    document("travel", BOTH)

    def cases(number):
        return [x["id"] for x in impact(lead, number, show="claims")["claims"] if x["is_case"]]

    assert (cases(2), cases(3)) == ([cited["id"]], [moved["id"]])
    assert figures(lead)["cases"] == 1
    assert "waiting" not in figures(lead)
    assert impact(reviewer)["figures"]["cases"] is None


def test_an_accepted_claim_counts_as_a_case_only_if_it_was_added(helpdesk, lead):
    added, other = helpdesk.submit(FARES, FARES)["claims"]
    lead.decide(added)
    lead.decide(other)
    assert lead.post("/cases", {"claim": added["id"]}).status_code == 201
    document("travel", LOWER_FARE)

    assert figures(lead)["cases"] == lead.get("/cases/counts").json()["stale"] == 1
    listed = impact(lead, show="claims")["claims"]
    assert [(x["is_case"], x["sequel"]) for x in listed] == [(True, "waiting"), (False, "waiting")]


def test_a_case_that_was_confirmed_goes_stale_again_by_its_new_evidence(helpdesk, lead):
    case = f"/cases/{lead.reject(helpdesk.submit(FARES)['claims'][0])['id']}"
    document("travel", LOWER_FARE)
    seen = lead.get(case).json()["seen"]
    assert lead.post(f"{case}/amendments", {"seen": seen}).status_code == 201
    document("travel", BOTH)
    document("travel", BOTH.replace("$300", "$200"))

    assert [impact(lead, number)["figures"]["cases"] for number in (2, 3, 4)] == [1, 0, 1]


def test_a_future_version_says_what_it_will_undo(answer, lead, monkeypatch):
    document("travel", LOWER_FARE, effective=in_days(30))

    assert figures(lead) == UNDONE | {"ahead": 1}
    assert "Approvals that will be undone on" in page(lead)
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert figures(lead) == WAITING


def test_a_late_upload_undoes_nothing_and_rewrites_no_history(answer, lead):
    document("travel", LOWER_FARE)
    document("travel", LOWER_FARE.replace("$300", "$400"), effective="2020-01-01")

    assert impact(lead, 3)["figures"] is None
    assert "kept as history" in page(lead, 3)
    assert impact(lead)["old_version"] == 3
    assert figures(lead) == WAITING
    assert len(impact(lead)["changes"][0]["claims"]) == 1


def test_voiding_restores_what_the_version_undid_and_undoes_what_rests_on_it(
    answer, helpdesk, reviewer, lead
):
    document("travel", LOWER_FARE)
    approved(helpdesk, reviewer, claim("Below $300.", quoting("the fare is below $300")))
    weighed = figures(lead, of="voiding")
    void(lead, 2)
    approved(helpdesk, reviewer, FARES)

    assert figures(lead) == UNDONE | {"restored": 1}
    assert weighed.items() >= {"approvals_undone": 1, "ahead": 1}.items()
    assert figures(lead, of="voiding").items() >= {"approvals_undone": 1, "waiting": 1}.items()
    assert "<ins>$500" in page(lead, of="voiding")
    assert "was voided" in page(lead)


def test_a_withdrawal_lists_what_it_pauses(answer, lead):
    paused = {"claims": 2, "withdrawn": 2, "approvals_undone": 2, "answers": 1}
    assert figures(lead, 1, of="withdrawal") == paused | {"ahead": 2}

    withdraw(lead)

    assert figures(lead, 1, of="withdrawal") == paused | {"waiting": 2, "answers_paused": 1}
    assert FARES["text"] in page(lead, 1, of="withdrawal")
    assert "?of=withdrawal" in page(lead, 1)


def test_versions_that_cannot_be_compared_say_why(answer, lead):
    assert "No earlier version" in page(lead, 1)
    document("travel", b"%PDF-1.4 broken", suffix=".pdf", indexed=False)
    assert "being read" in page(lead)
    outbox.run_due()
    assert "could not be read" in page(lead)
    assert impact(lead)["change_count"] is None

    document("travel", LOWER_FARE)

    assert figures(lead, 3) == WAITING


def test_the_same_wording_is_no_change(answer, lead):
    document("travel", TRAVEL.replace("fare. Economy", "fare.\nEconomy"))

    assert "No change in wording" in page(lead)
    assert figures(lead) == {"claims": 2, "unchanged": 2}


def test_a_comparison_that_is_not_stored_is_made_but_not_written(answer, lead, monkeypatch):
    monkeypatch.setattr(following, "store_comparisons", lambda pairs: None)
    document("travel", LOWER_FARE)

    assert figures(lead) == WAITING
    assert not Comparison.objects.exists()


def test_pages_without_text_are_named_as_a_cause_of_removals(lead):
    document("travel", TRAVEL)
    document("travel", LOWER_FARE, indexed=False)
    version = Version.objects.get(number=2)
    index = build_index(version, LOWER_FARE.encode())
    index.extraction.pages_without_text = [2]
    save_index(version, index)

    assert "counts as removed" in page(lead)
    assert impact(lead)["pages_without_text"] == [2]


def test_an_approval_given_while_the_version_was_being_read_counts_as_undone(
    helpdesk, reviewer, lead
):
    fares, _ = helpdesk.submit(FARES, RECEIPTS)["claims"]
    document("travel", LOWER_FARE, indexed=False)
    reviewer.decide(fares)
    outbox.run_due()

    assert figures(lead) == WAITING


def clauses(days):
    return [f"Team t{n} files form f{n} within {count} days." for n, count in enumerate(days)]


def policy(days):
    return "\n\n".join(f"## Part p{n}\n\n{text}" for n, text in enumerate(clauses(days)))


def test_changes_and_claims_are_paged_in_a_constant_number_of_queries(lead):
    document("travel", policy([5] * 30))
    sender, claims = (
        workspace.assistant("desk"),
        [claim("So.", quoting(x)) for x in clauses([5] * 30)],
    )
    sender.submit(claims[3])
    document("travel", policy([6] * 25 + [5] * 5), effective=in_days(9))

    def queries():
        with CaptureQueriesContext(connection) as made:
            page(lead)
        return len(made)

    assert [x["number"] for x in impact(lead)["changes"]] == [4]
    page(lead)
    few = queries()
    sender.submit(*claims)
    for _ in range(2):
        sender.submit(*[claims[0]] * 30)

    assert queries() == few
    first = impact(lead)
    assert len(first["changes"] + impact(lead, cursor=first["next_cursor"])["changes"]) == 25
    assert (first["changes"][0]["touches"], len(first["changes"][0]["claims"])) == (61, 3)
    pages = [impact(lead, change=1, cursor=at)["changes"][0]["claims"] for at in (0, 50)]
    assert len({x["id"] for own in pages for x in own}) == 61
    assert lead.pages.get(address(), {"change": 26}).status_code == 404


@pytest.mark.parametrize("seed", range(3))
def test_the_approvals_undone_are_those_that_went_stale_and_stay_so(seed, reviewer, lead):
    chance, days, expected = Random(seed), [5] * 6, {}
    document("travel", policy(days))
    claims = [claim("So.", quoting(text)) for text in clauses(days)]
    answer = approved(workspace.assistant("desk"), reviewer, *claims)

    def having(state):
        return set(map(str, ClaimState.objects.filter(state=state).values_list("pk", flat=True)))

    for number in range(2, 7):
        standing = having("accepted")
        for at in chance.sample(range(6), 2):
            days[at] = chance.choice([x for x in (5, 6, 7) if x != days[at]])
        document("travel", policy(days))
        expected[number] = standing & having("stale")
        for each in answer["claims"]:
            if each["id"] in having("stale") and chance.random() < 0.6:
                reviewer.decide(each)

    for number, undone in expected.items():
        listed = impact(lead, number, show="claims")["claims"]
        assert {x["id"] for x in listed if x["approval_undone"]} == undone
