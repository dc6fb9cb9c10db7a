from hashlib import sha256

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalset.cases import CaseFilter
from evalset.snapshots import freezing
from evalset.snapshots.models import FrozenCase, Snapshot
from reviewer.ledger import triggers
from reviewer.ledger.verification import Altered, verify
from reviewer.refusals import Conflict
from reviewer.retention.answers import purge_answer
from tests import workspace
from tests.answers.helpers import (
    BONUS_RULE,
    at_once,
    bonus_claim,
    exported,
    first,
    queries_of,
    refusal,
    restricted_pay,
    undo,
)
from tests.workspace import claim, expect


def freeze(lead, name, **filters):
    return expect(201, lead.post("/snapshots", {"name": name, "filter": filters}))


def reject(lead, helpdesk, count):
    return [lead.reject(each) for each in helpdesk.submit(*[claim("Café\r.")] * count)["claims"]]


def amend(lead, case, correction):
    path = f"/cases/{case['id']}"
    body = {"seen": expect(200, lead.get(path))["seen"], "correction": correction}
    expect(201, lead.post(f"{path}/amendments", body))


def overwrite(content, **which):
    if connection.vendor == "postgresql":
        connection.check_constraints()
    triggers.remove()
    FrozenCase.objects.filter(**which).update(content=content)
    triggers.install()


def test_the_hash_is_of_the_export_and_the_ledger_covers_every_case(helpdesk, lead, monkeypatch):
    monkeypatch.setattr("evalset.snapshots.freezing.BATCH", 2)
    monkeypatch.setattr("evalset.snapshots.reading.BATCH", 2)
    cases = reject(lead, helpdesk, 5)
    with CaptureQueriesContext(connection) as queries:
        snapshot = freezing.freeze(actor=lead.actor, name="Before 13", wanted=CaseFilter())
    statements = [query["sql"] for query in queries]
    locked = [at for at, sql in enumerate(statements) if 'FROM "ledger_head"' in sql][-1]
    assert not any("evalset_" in sql for sql in statements[locked:])

    response = lead.get("/cases/export", snapshot="Before 13")
    content = response.getvalue()
    assert content == lead.get("/cases/export").getvalue()
    assert sha256(content).hexdigest() == snapshot.hash == response["Claimdesk-Snapshot-Hash"]
    described = expect(200, lead.get("/snapshots/Before 13"))
    assert [described[each] for each in ("cases", "hash", "partial")] == [5, snapshot.hash, False]

    verify()
    overwrite("{}", case_id=cases[3]["id"])
    with pytest.raises(Altered, match=r"snapshot\.frozen"):
        verify()


@pytest.mark.django_db(transaction=True)
def test_freezing_reads_one_moment_and_holds_up_no_reviewer(helpdesk, lead, monkeypatch):
    def undoing_meanwhile(found):
        for number, case in enumerate(read(found)):
            if number == 0:
                assert at_once(lambda: undo(lead, cases[2]).status_code) == [201]
            yield case

    cases, read = reject(lead, helpdesk, 3), freezing.exportable_cases
    monkeypatch.setattr("evalset.standing.BATCH", 1)
    monkeypatch.setattr(freezing, "exportable_cases", undoing_meanwhile)
    frozen = freeze(lead, "v1")
    assert (frozen["cases"], frozen["since"]["retracted"]) == (3, 1)
    verify()


def test_freezing_cannot_bring_back_what_was_purged_meanwhile(helpdesk, lead, monkeypatch):
    def purging_afterwards(found):
        (case,) = read(found)
        yield case
        purge_answer(actor=lead.actor, answer_id=case.answer_id, reason="Asked to.")

    reject(lead, helpdesk, 1)
    read = freezing.exportable_cases
    monkeypatch.setattr(freezing, "exportable_cases", purging_afterwards)
    assert "purged" in refusal(409, lead.post("/snapshots", {"name": "v1"}))
    assert not FrozenCase.objects.exists()
    verify()


def test_bad_requests_are_refused_and_keep_what_was_typed(helpdesk, lead, stranger):
    assert "nothing to freeze" in refusal(422, lead.post("/snapshots", {"name": "v1"}))
    reject(lead, helpdesk, 1)
    freeze(lead, "v1")
    taken = refusal(409, lead.post("/snapshots", {"name": " v1 "}))
    assert "all groups share" in taken
    assert refusal(409, stranger.post("/snapshots", {"name": "v1"})) == taken
    assert stranger.get("/snapshots/v1").json() == stranger.get("/snapshots/v2").json()
    for name in ("", "..", "a/b", "a\nb", "-a", "a" * 101):
        assert "name" in refusal(422, lead.post("/snapshots", {"name": name}))
    assert "unknown" in refusal(422, lead.post("/snapshots", {"name": "a", "filter": {"x": 1}}))
    assert "no filters" in refusal(422, lead.get("/cases/export", snapshot="v1", kind="amount"))
    assert "cursor" in refusal(422, lead.get("/snapshots/v1/diff", since="v1", cursor="x"))
    assert refusal(404, lead.get("/cases/export", snapshot=""))
    assert Snapshot.objects.count() == 1

    page = lead.pages.post("/snapshots/?reason=contradicted", {"name": "Été 2"})
    assert (page.status_code, 'value="Été 2"' in page.text) == (422, True)
    assert 'action="/snapshots/?reason=contradicted"' in page.text
    page = lead.pages.post("/snapshots/?reason=condition_omitted", {"name": "Été 2"}, follow=True)
    assert Snapshot.objects.get(name="Été 2").hash in page.text


def test_nobody_sees_a_case_outside_their_groups_or_takes_a_part_for_the_whole(
    helpdesk, lead, reviewer, stranger
):
    payroll, wide = restricted_pay(), workspace.person("wide", "lead", groups=["compliance", "hr"])
    reject(lead, helpdesk, 1)
    freeze(lead, "open")
    wide.reject(first(payroll.submit(bonus_claim(), requester={"id": "u", "groups": ["hr"]})))
    whole = freeze(wide, "mixed")
    freeze(wide, "secret", assistant="payroll")

    assert [s["name"] for s in expect(200, lead.get("/snapshots"))["results"]] == ["mixed", "open"]
    part = expect(200, lead.get("/snapshots/mixed"))
    assert (part["cases"], part["partial"], part["hash"]) == (1, True, None)
    assert "only part" in refusal(409, lead.get("/cases/export", snapshot="mixed"))
    file = lead.get("/cases/export", snapshot="mixed", partial="true")
    assert file["Claimdesk-Partial"] == "true"
    assert "mixed (partial).jsonl" in file["Content-Disposition"]
    assert file.getvalue() == lead.get("/cases/export", snapshot="open").getvalue()
    diff = expect(200, lead.get("/snapshots/mixed/diff", since="open"))
    assert (diff["partial"], diff["results"], sum(diff["counts"].values())) == (True, [], 0)
    for path in ("", "mixed/", "mixed/extent/", "mixed/diff/?since=open"):
        page = lead.pages.get(f"/snapshots/{path}").text
        assert not any(each in page for each in ("secret", BONUS_RULE, whole["hash"][:12]))
        assert not path or "part" in page.lower()
    assert BONUS_RULE in wide.pages.get("/snapshots/mixed/diff/?since=open").text

    for path in ("{}", "{}/diff?since=open", "open/diff?since={}"):
        hidden, missing = (lead.get(f"/snapshots/{path.format(n)}") for n in ("secret", "missing"))
        assert refusal(404, hidden) == refusal(404, missing)
    assert refusal(404, lead.get("/cases/export", snapshot="secret", partial="true"))
    assert expect(200, stranger.get("/snapshots"))["results"] == []
    for path in ("open/", "open/extent/", "open/drift/", "open/diff/?since=open"):
        statuses = [who.pages.get(f"/snapshots/{path}").status_code for who in (stranger, reviewer)]
        assert statuses == [404, 403]
    for caller in (reviewer, helpdesk):
        assert refusal(403, caller.get("/snapshots"))
        assert refusal(403, caller.post("/snapshots", {"name": "open"}))


def test_a_diff_says_what_was_added_removed_and_changed_page_by_page(helpdesk, lead, monkeypatch):
    removed, _, changed = reject(lead, helpdesk, 3)
    freeze(lead, "old")
    undo(lead, removed)
    amend(lead, changed, "Ask <first>.")
    added = reject(lead, helpdesk, 4)
    freeze(lead, "new")

    monkeypatch.setattr("evalset.snapshots.differences.PAGE_SIZE", 2)
    pages = [expect(200, lead.get("/snapshots/new/diff", since="old"))]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(expect(200, lead.get("/snapshots/new/diff", since="old", cursor=cursor)))
    assert [len(page["results"]) for page in pages] == [2, 2, 2]
    assert pages[0]["counts"] == {"added": 4, "removed": 1, "changed": 1}
    found = [(e["change"], e["case"]["id"], e["fields"]) for page in pages for e in page["results"]]
    rewritten = {"name": "correction", "before": "Only below $500.", "after": "Ask <first>."}
    assert found == [
        ("removed", removed["id"], []),
        ("changed", changed["id"], [rewritten]),
        *(("added", each["id"], []) for each in added),
    ]
    page = lead.pages.get("/snapshots/new/diff/?since=old&change=changed").text
    assert ("Ask &lt;first&gt;." in page, "Removed" in page) == (True, False)

    for path in ("/snapshots/{}/", "/snapshots/{}/drift/"):
        few, more = (
            queries_of(lambda n=n, p=path: lead.pages.get(p.format(n))) for n in ("old", "new")
        )
        assert len(few) == len(more)


def test_a_revision_of_other_passages_changes_no_case_in_a_diff(helpdesk, lead):
    _, amended = reject(lead, helpdesk, 2)
    old = freeze(lead, "old")
    workspace.document("travel", f"{workspace.TRAVEL}\n## 3 Rail\n\nTravel second class.\n")
    expect(200, lead.post("/cases/tags", {"cases": [amended["id"]], "add": ["rail"]}))
    assert freeze(lead, "new")["cases"] == old["cases"]

    diff = expect(200, lead.get("/snapshots/new/diff", since="old"))
    assert diff["counts"] == {"added": 0, "removed": 0, "changed": 1}
    assert [field["name"] for field in diff["results"][0]["fields"]] == ["tags"]


def test_a_purged_case_is_counted_and_left_out(helpdesk, lead):
    purged, kept = reject(lead, helpdesk, 2)
    freeze(lead, "old")
    amend(lead, purged, "Ask first.")
    freeze(lead, "new")
    under_way = lead.get("/cases/export", snapshot="old")
    overwrite("", case_id=purged["id"], snapshot__name="old")

    with pytest.raises(Conflict, match="changed during the export"):
        under_way.getvalue()
    assert [each["id"] for each in exported(lead, snapshot="old")] == [kept["id"]]
    assert lead.get("/cases/export", snapshot="old", format="csv")["Claimdesk-Partial"] == "true"
    assert "1 case was purged" in lead.pages.get("/snapshots/old/").text
    for one, other in (("old", "new"), ("new", "old")):
        diff = expect(200, lead.get(f"/snapshots/{one}/diff", since=other))
        assert (diff["partial"], diff["results"]) == (True, [])
