import csv
import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer
from reviewer.intake.models import Import, ImportedRow
from reviewer.intake.sheets import actions, plans, running
from reviewer.intake.sheets.storage import file_of, sweep_imports
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from tests import workspace
from tests.intake.sheets import ROWS, as_csv, as_xlsx
from tests.workspace import FARE_RULE, expect

UNCITED = [row[:2] for row in ROWS]


def upload(lead, data, name="answers.csv", assistant="helpdesk"):
    fields = {"file": SimpleUploadedFile(name, data), "assistant": assistant}
    return f"/imports/{expect(201, lead.api.post('/api/v1/imports', fields))['id']}"


def finish(lead, path, **plan):
    expect(202, lead.post(f"{path}/start", plan))
    outbox.run_due()
    return [(row["row"], row["result"]) for row in expect(200, lead.get(f"{path}/rows"))["results"]]


def test_a_file_is_previewed_imported_reported_on_and_removed(lead, helpdesk):
    path = upload(lead, as_csv([*ROWS, ["Why?"], ["When?", "It is due in May."], ROWS[1]]))
    preview = expect(200, lead.post(f"{path}/preview"))
    assert [preview[x] for x in ("tried", "new", "known", "blocked")] == [6, 4, 1, 1]
    assert preview["answers"][0]["claims"][0]["citations"] == [
        {"title": "Travel policy", "quote": FARE_RULE, "is_in_library": True}
    ]
    assert not Answer.objects.exists()

    assert finish(lead, path)[2:] == [
        (4, "queued"),
        (5, "unreadable"),
        (6, "blocked"),
        (7, "duplicate"),
    ]
    assert expect(200, lead.get(path))["status"] == "finished"
    blocked = Answer.objects.get(question="When?")
    report = b"".join(lead.get(f"{path}/report").streaming_content).decode("utf-8-sig")
    assert list(csv.reader(report.splitlines()))[4:6] == [
        ["5", "unreadable", "It has no answer.", "", ""],
        ["6", "blocked", "claim 1: no evidence cited", "When?", str(blocked.pk)],
    ]
    assert not file_of(Import.objects.get().id).exists()
    expect(202, lead.post(f"{path}/start"))
    assert not outbox.due_job_ids()


def test_importing_again_adds_only_new_rows_by_any_way_in(lead, helpdesk, tmp_path):
    finish(lead, upload(lead, as_csv(ROWS)))
    more = [ROWS[0], ["New?", *ROWS[1][1:]], *ROWS[1:]]
    again = finish(lead, upload(lead, as_csv(more, ";", "cp1252")))
    assert again == [(2, "queued"), (3, "duplicate"), (4, "duplicate"), (5, "duplicate")]

    (file := tmp_path / "Answers.XLSX").write_bytes(as_xlsx(more))
    call_command("import", str(file), assistant="helpdesk", stdout=(out := StringIO()))
    assert "0 queued, 0 blocked, 4 duplicate" in out.getvalue()


def test_a_claim_added_to_an_imported_answer_brings_no_claim_in_twice(lead, observed):
    rows = [["Question", "Claim"], ["Why?", "It is so."]]
    finish(lead, upload(lead, as_csv(rows), assistant="observed"))
    longer = upload(lead, as_csv([*rows, ["Why?", "And so."]]), assistant="observed")
    assert finish(lead, longer) == [(2, "conflicting")]


def test_a_file_that_would_mostly_be_blocked_needs_a_second_thought(lead, helpdesk, observed):
    path = upload(lead, as_csv(UNCITED))
    assert "would be blocked for good" in lead.pages.post(f"/import{path[8:]}/", {"start": ""}).text
    assert "observe mode" in expect(409, lead.post(f"{path}/start"))["detail"]
    assert not Answer.objects.exists()
    assert dict(finish(lead, path, assistant="observed"))[2] == "queued"
    assert dict(finish(lead, upload(lead, as_csv(UNCITED)), even_if_blocked=True))[2] == "blocked"


def test_the_preview_looks_past_rows_that_are_in_already(lead, helpdesk, monkeypatch):
    monkeypatch.setattr("reviewer.intake.sheets.previews.ENOUGH_NEW", 2)
    finish(lead, upload(lead, as_csv(ROWS)))
    longer = upload(lead, as_csv([*ROWS, ["When?", "It is due in May."]]))
    assert "1 of the 1 new" in expect(409, lead.post(f"{longer}/start"))["detail"]


def test_what_cannot_be_guessed_can_be_said(lead, helpdesk):
    rows = [["01/03/2026", *ROWS[1]]]
    path = upload(lead, as_xlsx(Other=ROWS, Mine=rows), "book.xlsx")
    assert "No column" in expect(422, lead.post(f"{path}/start", {"worksheet": "Mine"}))["detail"]
    expect(422, lead.post(f"{path}/start", {"columns": {"Z": "date"}}))
    expect(422, lead.post(f"{path}/start", {"sheet": "Mine"}))
    columns = dict(zip("ABCD", ["date", "question", "answer", "passage"], strict=True))
    plan = {"worksheet": "Mine", "heading_row": 0, "columns": columns, "date_order": "day_first"}
    assert finish(lead, path, **plan) == [(1, "queued")]
    assert Answer.objects.get().answered_at.month == 3


def test_jsonl_is_imported_by_line(lead, helpdesk):
    line = json.dumps({"question": "Why?", "claims": [workspace.claim()]})
    path = upload(lead, f"{line}\n\nnot json\n".encode(), "answers.jsonl")
    assert finish(lead, path) == [(1, "queued"), (3, "unreadable")]


def test_an_import_is_private_to_a_lead_who_manages_its_assistant(
    lead, helpdesk, reviewer, stranger
):
    path, colleague = upload(lead, as_csv(ROWS)), workspace.person("colleague", "lead")
    page = f"/import{path[8:]}/"
    for caller, status in [(colleague, 404), (stranger, 404), (reviewer, 403), (helpdesk, 403)]:
        replies = [caller.get(f"{path}{end}") for end in ("", "/rows", "/report")]
        replies += [caller.post(f"{path}/{end}") for end in ("preview", "start")]
        replies += [caller.api.delete(f"/api/v1{path}")]
        if caller is not helpdesk:
            replies += [caller.pages.get(page + end) for end in ("", "report.csv")]
            replies += [caller.pages.post(page + end) for end in ("", "discard/")]
        assert {reply.status_code for reply in replies} == {status}
    assert expect(200, colleague.get("/imports"))["results"] == []
    assert reviewer.pages.get("/import/").status_code == 403
    fields = {"file": SimpleUploadedFile("a.csv", b"a"), "assistant": "helpdesk"}
    expect(404, stranger.api.post("/api/v1/imports", fields))
    workspace.assistant("theirs", reviewers="board")
    expect(404, lead.post(f"{path}/start", {"assistant": "theirs"}))


def test_limits_are_refused_before_any_answer_is_stored(lead, helpdesk, monkeypatch):
    monkeypatch.setattr(plans, "MOST_ROWS", 2)
    path = upload(lead, as_csv(ROWS))
    assert finish(lead, path) == []
    assert "limit of 2 rows" in expect(200, lead.get(path))["error"]

    monkeypatch.setattr(actions, "LARGEST_FILE", 10)
    fields = {"file": SimpleUploadedFile("a.csv", as_csv(ROWS)), "name": "New one"}
    assert "larger than the limit" in lead.pages.post("/import/", fields).text
    assert (Assistant.objects.count(), Answer.objects.count()) == (1, 0)


def test_an_interrupted_import_goes_on_where_it_stopped(lead, helpdesk, monkeypatch):
    path = upload(lead, as_csv(ROWS))
    with monkeypatch.context() as patch:
        patch.setattr("reviewer.intake.importing.BATCH", 1)
        patch.setattr(running, "BATCH", 1)
        whole = running.import_answers

        def interrupted(**given):
            yield next(whole(**given))
            raise OSError

        patch.setattr(running, "import_answers", interrupted)
        assert finish(lead, path) == [(2, "queued")]
    assert "1 of 3 answers" in lead.pages.get(f"/import{path[8:]}/").text
    job = Job.objects.get(name=outbox.name_of(running.run_import))
    Job.objects.filter(pk=job.pk).update(due_at=None)
    assert "keeps failing" in lead.pages.get(f"/import{path[8:]}/").text
    outbox.retry(job.pk)
    assert finish(lead, path) == [(2, "queued"), (3, "queued"), (4, "queued")]


@pytest.mark.parametrize("is_abandoned", [True, False])
def test_a_file_goes_when_discarded_or_abandoned(lead, helpdesk, is_abandoned):
    path = upload(lead, as_csv(ROWS))
    kept = file_of(Import.objects.get().id)
    sweep_imports()
    assert kept.exists()
    if is_abandoned:
        Import.objects.update(uploaded_at=timezone.now() - timedelta(days=8))
        sweep_imports()
    else:
        expect(202, lead.post(f"{path}/start"))
        assert lead.api.delete(f"/api/v1{path}").status_code == 204
        outbox.run_due()
    assert not (kept.exists() or Import.objects.exists() or Answer.objects.exists())


def test_an_uploaded_vendors_response_needs_no_format(lead, helpdesk):
    response = {"type": "message", "content": [{"type": "text", "text": "Fares are free."}]}
    path = upload(lead, json.dumps(response).encode(), "reply.json")
    assert expect(200, lead.post(f"{path}/preview", {"format": "jsonl"}))["new"] == 0
    assert finish(lead, path, even_if_blocked=True) == [(1, "blocked")]


def test_the_preview_says_when_no_column_holds_sources_and_when_nothing_is_new(lead, helpdesk):
    def preview(rows):
        return lead.pages.get(upload(lead, as_csv(rows)).replace("imports", "import") + "/").text

    assert "No column is set to hold sources" in preview(UNCITED)
    assert "No column is set" not in (page := preview(ROWS)) and "nothing new" not in page
    finish(lead, upload(lead, as_csv(ROWS)))
    assert "nothing new to import" in preview(ROWS)


def test_a_pasted_answer_gets_a_new_observing_assistant(lead, travel):
    typed = {"question": "Why?", "answer": "Fares are free [2].", "name": "Bot"}
    typed["passages"] = f"Something else.\r\n\r\n{FARE_RULE}"
    assert "Fares are free" in lead.pages.post("/import/?paste", typed | {"name": ""}).text
    refused = lead.pages.post("/import/?paste", typed | {"passages": '["cut sh'}).text
    assert "Fares are free" in refused and "JSON list" in refused
    page = lead.pages.post("/import/?paste", typed).url
    assert "What each column holds" not in lead.pages.get(page).text
    preview = lead.pages.get(page).context["preview"]
    assert [each.quote for each in preview.shown[0].claims[0].citations] == [FARE_RULE]
    lead.pages.post(page, {"start": ""})
    outbox.run_due()
    assert Answer.objects.get().mode == "observe"


def test_the_report_takes_as_many_queries_for_more_rows(lead, helpdesk):
    finish(lead, path := upload(lead, as_csv(ROWS)))

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert lead.pages.get(f"/import{path[8:]}/").status_code == 200
        return len(made)

    few, file = queries(), Import.objects.get()
    more = (ImportedRow(file=file, number=n, result="queued") for n in range(10, 200))
    ImportedRow.objects.bulk_create(more)
    assert queries() == few


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_a_report_is_a_formula_whatever_parts_the_cells(lead, helpdesk, separator):
    names = ["=1+1", "a;=1+1;", "a\t@SUM(1)\t", "a\n-1+1"]
    lines = (json.dumps({"question": "Why?", "claims": [], name: 1}) for name in names)
    path = upload(lead, "\n".join(lines).encode(), "answers.jsonl")
    assert [result for _, result in finish(lead, path)] == ["unreadable"] * 4
    report = b"".join(lead.get(f"{path}/report").streaming_content).decode("utf-8-sig")
    cells = [cell for row in csv.reader(StringIO(report), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_a_report_names_only_answers_that_its_owner_may_still_read(lead, helpdesk):
    path = upload(lead, as_csv(ROWS[:2]))
    finish(lead, path)
    (row,) = expect(200, lead.get(f"{path}/rows"))["results"]
    assert (row["question"], row["answer_id"]) == (ROWS[1][0], str(Answer.objects.get().pk))

    hidden = workspace.assistant("theirs", reviewers="board").submit()
    ImportedRow.objects.update(answer_id=hidden["id"])
    (row,) = expect(200, lead.get(f"{path}/rows"))["results"]
    assert (row["question"], row["answer_id"]) == ("", None)


def test_the_columns_that_were_chosen_are_offered_again_for_the_same_headings(lead, helpdesk):
    def previewed(rows):
        return lead.pages.get(f"/import{upload(lead, as_xlsx(rows), 'b.xlsx')[8:]}/").context

    rows = [["Question", "What it said", "Context"], *ROWS[1:]]
    finish(lead, upload(lead, as_csv(rows)), columns={"B": "answer"})
    again = previewed([["A title"], *rows, ["New?", *ROWS[1][1:]]])["preview"]
    assert (again.new, again.known) == (1, 3)
    assert previewed([["Question", "Notes", "Context"], *ROWS[1:]])["preview"].table.lack

    rows = [["Question", "Answer", "Final text"], ["Why?", "A draft.", ROWS[1][1]]]
    finish(lead, upload(lead, as_csv(rows)), columns={"C": "answer"}, even_if_blocked=True)
    assert previewed(rows)["preview"].known == 1


def test_a_text_file_is_a_table_or_json_by_what_it_holds(lead, helpdesk):
    line = json.dumps({"question": "Why?", "claims": [workspace.claim()]})
    assert finish(lead, upload(lead, as_csv(ROWS[:2], "\t", "utf-16"), "a.txt")) == [(2, "queued")]
    assert finish(lead, upload(lead, line.encode("utf-8-sig"), "a.txt")) == [(1, "queued")]
