from dataclasses import replace
from hashlib import sha256

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from reviewer import paging
from reviewer.jobs import outbox
from reviewer.ledger.models import Event
from reviewer.library import actions
from spans import indexing
from spans.extraction import extract
from spans.extraction.result import SetAside
from spans.models import Document, Version
from tests import workspace
from tests.workspace import RECEIPT_RULE, expect

OLD, NEW = "Leave is 20 days.", "Leave is 25 days."


def upload(caller, content=OLD, *, name="leave.txt", key="leave", groups=("hr",), **fields):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    body = {"file": file, "key": key, "groups": groups, **fields}
    return caller.api.post("/api/v1/documents", body)


def version(caller, number=1, key="leave"):
    outbox.run_due()
    return expect(200, caller.get(f"/documents/{key}/versions/{number}"))


def in_force(caller):
    (document,) = expect(200, caller.get("/documents"))["results"]
    return document["version_in_force"]


def found(caller, q, **query):
    outbox.run_due()
    return expect(200, caller.get("/search", q=q, **query))["results"]


def test_an_upload_is_accepted_and_then_read(librarian):
    text = "Leave  is 25 days 🌴.\r\nAsk first.\r\n"
    reply = expect(202, upload(librarian, text, key="hr/annual leave"))
    assert reply == {"key": "hr/annual leave", "version": 1, "status": "processing"}
    waiting = expect(200, librarian.get("/documents/hr/annual leave/versions/1"))
    assert (waiting["status"], waiting["text"], waiting["spans"]) == ("processing", None, [])

    ready = version(librarian, key="hr/annual leave")
    assert (ready["status"], ready["error"], ready["text"]) == ("ready", None, text)
    assert ready["sha256"] == sha256(text.encode()).hexdigest()
    assert ready["indexed_at"]
    sentences = [text[span["start"] : span["end"]] for span in ready["spans"]]
    assert sentences == ["Leave  is 25 days 🌴.", "Ask first."]


def test_what_extraction_set_aside_is_listed(librarian):
    upload(librarian, "---\nowner: Ada\n---\n\nLeave is 25 days.\n", name="leave.md")
    read = version(librarian)
    assert "Ada" not in read["text"]
    assert [part for part in read["set_aside"] if "Ada" in part["text"]]


def test_sending_the_newest_version_again_changes_nothing(librarian):
    upload(librarian, title="Leave")
    events = Event.objects.count()
    assert expect(200, upload(librarian, groups=(), title="Other"))["version"] == 1
    assert expect(200, upload(librarian, effective_from="2026-03-01"))["version"] == 1
    assert (Event.objects.count(), Document.objects.get().title) == (events, "Leave")


def test_returning_to_earlier_wording_is_a_new_version(librarian):
    numbers = [expect(202, upload(librarian, text))["version"] for text in (OLD, NEW, OLD)]
    assert (numbers, in_force(librarian)) == ([1, 2, 3], 3)


def test_while_a_future_version_waits_neither_it_nor_the_one_in_force_is_added_again(librarian):
    upload(librarian, OLD)
    upload(librarian, NEW, effective_from="2999-01-01")
    assert [expect(200, upload(librarian, text))["version"] for text in (OLD, NEW)] == [1, 2]


def test_a_future_version_can_be_brought_forward(librarian):
    upload(librarian, OLD)
    upload(librarian, NEW, effective_from="2999-01-01")
    expect(202, upload(librarian, NEW, effective_from="2020-01-01"))
    assert [result["text"] for result in found(librarian, "leave")] == [NEW]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        pytest.param(["", ""], 2, id="an undated later version, from its upload"),
        pytest.param(["", "1990-01-01"], 2, id="an undated first version, before all others"),
        pytest.param(["2020-01-01", "2020-01-01"], 2, id="a tie, to the later upload"),
        pytest.param(["2020-01-01", "2019-01-01"], 1, id="an old version uploaded late"),
        pytest.param(["", "2999-01-01"], 1, id="a future version"),
        pytest.param(["2999-01-01"], None, id="only a future version"),
    ],
)
def test_the_version_in_force_is_listed_and_searched(librarian, dates, expected):
    for number, date in enumerate(dates):
        expect(202, upload(librarian, f"Leave is {number} days.", effective_from=date))
    assert in_force(librarian) == expected
    assert [hit["version"] for hit in found(librarian, "leave")] == [expected] * bool(expected)


def test_an_undated_later_version_takes_effect_at_its_upload(librarian):
    upload(librarian, OLD)
    upload(librarian, NEW)
    first, second = Version.objects.order_by("number")
    assert (first.effective_from, second.effective_from) == (None, second.uploaded_at)


@pytest.mark.parametrize("groups", [["everyone"], ["hr", "everyone"]])
def test_an_upload_never_changes_groups(librarian, groups):
    upload(librarian, OLD)
    for text in (OLD, NEW):
        expect(409, upload(librarian, text, groups=groups))
    assert (Document.objects.get().group_names, Version.objects.count()) == (["hr"], 1)


def test_groups_may_be_repeated_in_any_order_and_case(librarian):
    upload(librarian, OLD, groups=["hr", "legal"])
    assert expect(202, upload(librarian, NEW, groups=["Legal", "HR", "hr"]))["version"] == 2


def test_a_document_one_may_not_read_takes_no_version_and_hides_its_groups(librarian, salaries):
    for groups in (["hr"], ["board"]):
        assert "board" not in str(expect(404, upload(librarian, key="salaries", groups=groups)))
    hidden, missing = (upload(librarian, key=key, groups=()) for key in ("salaries", "nothing"))
    assert expect(422, hidden) == expect(422, missing)
    assert Version.objects.count() == 1


def test_only_librarians_and_leads_upload(reviewer, helpdesk, lead):
    replies = [upload(caller, groups=["everyone"]) for caller in (reviewer, helpdesk, lead)]
    assert [reply.status_code for reply in replies] == [403, 403, 202]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"groups": ()}, "needs groups"),
        ({"groups": ["hr,legal"]}, "not a group name"),
        ({"key": "../leave"}, "not a key"),
        ({"key": ""}, "not a key"),
        ({"key": "x" * 201}, "key"),
        ({"title": "two\nlines"}, "title"),
        ({"name": "leave.exe"}, ".pdf"),
        ({"content": b""}, "empty"),
        ({"effective_from": "03/04/2026"}, "could be"),
        ({"efective_from": "2026-03-01"}, "efective_from: unknown field"),
        ({"appendix": SimpleUploadedFile("b.txt", b"More.")}, "appendix: unknown field"),
        ({"file": [SimpleUploadedFile(f"{n}.txt", b"More.") for n in "ab"]}, "one at a time"),
        ({"file": []}, "file"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause_and_leaves_nothing(librarian, fields, cause):
    assert cause in expect(422, upload(librarian, **fields))["detail"]
    assert not Document.objects.exists()


def test_a_title_and_a_file_name_may_hold_a_no_break_space(librarian):
    expect(202, upload(librarian, name="congés\u00a02026.txt", title="Congés\u202f: règles"))
    assert Document.objects.get().title == "Congés\u202f: règles"


def test_a_file_over_the_limit_is_refused(librarian, monkeypatch):
    monkeypatch.setattr(actions, "LARGEST_FILE", len(OLD) - 1)
    assert "limit" in expect(413, upload(librarian))["detail"]


def test_an_unreadable_file_fails_with_its_cause_and_hides_the_text_it_replaced(librarian):
    upload(librarian, OLD)
    upload(librarian, b"%PDF-1.7 cut short", name="leave.pdf")
    failed = version(librarian, 2)
    assert (failed["status"], failed["text"], failed["spans"]) == ("failed", None, [])
    assert "PDF" in failed["error"]
    assert found(librarian, "leave") == []


def test_a_file_that_failed_under_the_wrong_suffix_can_be_sent_under_the_right_one(librarian):
    upload(librarian, name="leave.pdf")
    outbox.run_due()
    assert expect(200, upload(librarian, name="leave.pdf"))["status"] == "failed"
    expect(202, upload(librarian, name="leave.txt"))
    assert version(librarian, 2)["text"] == OLD


def test_forbidden_and_missing_versions_look_the_same_whatever_the_role(stranger, salaries, travel):
    places = [("salaries", 1), ("nothing", 1), ("travel", 2), ("travel", 10**30)]
    replies = [expect(404, stranger.get(f"/documents/{key}/versions/{n}")) for key, n in places]
    assert replies == replies[:1] * len(places)


def test_documents_are_paged_by_cursor_without_the_hidden(librarian, salaries, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    for key in "zabc":
        workspace.document(key, OLD, indexed=False)
    first = expect(200, librarian.get("/documents"))
    last = expect(200, librarian.get("/documents", cursor=first["next_cursor"]))
    assert [each["key"] for each in first["results"] + last["results"]] == list("abcz")
    assert last["next_cursor"] is None


def test_a_search_result_is_an_exact_slice_that_can_be_cited(helpdesk):
    (hit,) = found(helpdesk, "When must receipts be submitted?", limit=1)
    assert (hit["document"], hit["version"], hit["text"]) == ("travel", 1, RECEIPT_RULE)
    assert version(helpdesk, key="travel")["text"][hit["start"] : hit["end"]] == RECEIPT_RULE
    answer = helpdesk.submit(workspace.claim("Send receipts in 30 days.", {"span": hit["span"]}))
    assert answer["claims"][0]["citations"][0]["quote"] == RECEIPT_RULE


def test_search_finds_only_what_the_caller_may_read(stranger, helpdesk, salaries):
    for outsider in (stranger, helpdesk):
        assert found(outsider, "zebra") == found(outsider, "zebra", document="salaries") == []
    assert len(found(workspace.assistant("insider", groups=["board"]), "zebra")) == 1


def test_search_can_keep_to_one_document(helpdesk):
    workspace.document("expenses", "Keep receipts for a year.")
    hits = found(helpdesk, "receipts", document="expenses")
    assert [hit["document"] for hit in hits] == ["expenses"]


@pytest.mark.parametrize("limit", [0, 101, "many"])
def test_search_refuses_a_senseless_limit(helpdesk, limit):
    assert "limit" in expect(422, helpdesk.get("/search", q="fare", limit=limit))["detail"]


def test_a_failed_version_says_to_void_or_replace_it_until_that_is_done(librarian):
    upload(librarian, "%PDF-1.7 cut short", name="leave.pdf")
    advice = "must be voided or replaced"
    assert advice in version(librarian)["error"]
    assert advice in expect(200, librarian.get("/documents/leave"))["history"][0]["error"]
    for page in ("versions/1", "history"):
        assert advice in librarian.pages.get(f"/library/leave/{page}/").text
    upload(librarian)
    assert advice not in version(librarian)["error"]


def test_a_partly_scanned_version_names_its_pages(librarian, monkeypatch):
    blank = SetAside("page_without_text", 0, "", 2)
    read = replace(extract(OLD.encode(), "leave.txt"), set_aside=[blank], ocr_pages=[3])
    monkeypatch.setattr(indexing, "extract", lambda *_: read)
    upload(librarian)
    reply = version(librarian)
    assert (reply["pages_without_text"], reply["ocr_pages"]) == ([2], [3])
