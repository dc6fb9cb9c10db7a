import pytest

from reviewer.jobs import outbox
from reviewer.ledger.models import Event
from reviewer.library.uploads import reading
from spans.files import files_in
from tests.review.impacts import (
    BOTH,
    FARES,
    LOWER_FARE,
    RECEIPTS,
    SOONER,
    address,
    approved,
    impact,
    in_days,
    stage,
)
from tests.workspace import document, expect

pytestmark = pytest.mark.django_db


def preview(member, file_id):
    return member.pages.get(f"/library/add/files/{file_id}/changes/")


def test_the_preview_is_what_publishing_then_does(helpdesk, reviewer, lead, monkeypatch):
    answer = approved(helpdesk, reviewer, FARES, RECEIPTS)
    document("travel", SOONER)
    reviewer.decide(answer["claims"][1])
    file_id, events = stage(lead, BOTH), Event.objects.count()
    monkeypatch.delattr(reading, "extract")

    foreseen, shown = expect(200, lead.get(f"/uploads/{file_id}/impact")), preview(lead, file_id)

    assert "Approvals that would be undone" in shown.text
    assert "<ins>$300" in shown.text
    assert "Retire" not in shown.text
    assert "purged" not in shown.text
    assert shown.request["PATH_INFO"] in lead.pages.get("/library/add/").text
    assert (Event.objects.count(), helpdesk.answer(answer)["releasable"]) == (events, True)

    seen = expect(200, lead.get(f"/uploads/{file_id}"))["proposal"]["seen"]
    expect(200, lead.post(f"/uploads/{file_id}/publish", {"seen": seen}))
    outbox.run_due()
    happened = impact(lead, 3)

    assert foreseen["figures"]["approvals_undone"] == happened["figures"]["approvals_undone"] == 1
    assert foreseen["figures"]["fates"] == happened["figures"]["fates"]
    assert foreseen["changes"][0]["redline"] == happened["changes"][0]["redline"]
    assert preview(lead, file_id).url == address(3)
    assert address(3) in lead.pages.get("/library/add/").text
    assert not any(str(file_id) in file.name for file in files_in("staged"))


def test_the_preview_follows_the_date_that_is_chosen(helpdesk, reviewer, lead):
    approved(helpdesk, reviewer, FARES)
    document("travel", SOONER)
    file_id = stage(lead, LOWER_FARE)

    def dated(day):
        choice = {"kind": "version", "key": "travel", "effective_from": day}
        expect(200, lead.post(f"/uploads/{file_id}/choice", choice))
        return preview(lead, file_id).text

    assert "would be undone on" in dated(in_days(30))
    assert "It undoes no approval" in dated("2020-01-01")


def test_only_its_uploader_previews_a_file(travel, lead, stranger, reviewer):
    file_id = stage(lead, LOWER_FARE)

    assert [preview(each, file_id).status_code for each in (stranger, reviewer)] == [404, 403]
    assert stranger.get(f"/uploads/{file_id}/impact").status_code == 404


def test_a_file_that_is_no_version_has_nothing_to_preview(lead):
    file_id = stage(lead, LOWER_FARE, read=False)
    assert "still being read" in expect(409, lead.get(f"/uploads/{file_id}/impact"))["detail"]
    outbox.run_due()
    assert "not a new version" in expect(409, lead.get(f"/uploads/{file_id}/impact"))["detail"]
