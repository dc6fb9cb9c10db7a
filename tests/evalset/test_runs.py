"""Giving a snapshot new answers, by the API, the pages and the command."""

import json
import re
from io import BytesIO, StringIO, TextIOWrapper
from xml.etree import ElementTree

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalset.cases import CaseFilter
from evalset.runs import asking, waiting
from evalset.runs.models import Result, Run, Settlement, WaitingAnswer
from evalset.snapshots.freezing import freeze
from evalset.snapshots.models import FrozenCase
from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer
from reviewer.intake.asking.configuration import ModelFailed
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger import triggers
from reviewer.ledger.verification import verify
from tests import workspace
from tests.workspace import FARE_RULE, RECEIPT_RULE, TRAVEL, claim, expect, quoting

FLY, DUE = "Do I need approval to fly?", "When must receipts be submitted?"
FARE = "Economy flights below $500 need no approval."
SECRET = "Directors may charter a zeppelin."


def answer(question, text, quote, **more):
    return {"question": question, "claims": [claim(text, quoting(quote))], **more}


GOOD_FLY, BAD_FLY = answer(FLY, FARE, FARE_RULE), {"question": FLY, "claims": [claim()]}
GOOD_DUE = answer(DUE, RECEIPT_RULE, RECEIPT_RULE)
BAD_DUE = answer(DUE, "You have 60 days to submit receipts.", RECEIPT_RULE)
VAGUE_DUE = answer(DUE, "Be quick about it.", RECEIPT_RULE)


def reject(sender, lead, question, text, quote, correction, **fields):
    (sent,) = sender.submit(claim(text, quoting(quote)), question=question, **fields)["claims"]
    return lead.reject(sent, "contradicted", correction)["id"]


def snapshot(name="v1"):
    return freeze(actor=OPERATOR, name=name, wanted=CaseFilter())


@pytest.fixture
def cases(helpdesk, lead):
    fly = lead.reject(helpdesk.submit()["claims"][0], correction=FARE)["id"]
    due = reject(helpdesk, lead, DUE, "Submit receipts in 60 days.", RECEIPT_RULE, RECEIPT_RULE)
    snapshot()
    return fly, due


def start(lead, *answers, snapshot="v1", **fields):
    return expect(201, lead.post("/runs", {"snapshot": snapshot, "answers": answers, **fields}))


def results(lead, run, **query):
    return expect(200, lead.get(f"/runs/{run['id']}/results", **query))["results"]


def outcomes(lead, run):
    return {each["case_id"]: each["outcome"] for each in results(lead, run)}


def status(lead, run, **query):
    """The XML must agree with it."""
    found = expect(200, lead.get(f"/runs/{run['id']}", **query))["exit_status"]
    xml = ElementTree.fromstring(lead.get(f"/runs/{run['id']}/junit", **query).content)
    assert bool(int(xml.get("failures")) + int(xml.get("errors"))) == bool(found)
    return found


def settle(lead, run, case, **fields):
    return lead.post(f"/runs/{run['id']}/results/{case}/settlements", {"passed": True, **fields})


def jsonl(*lines):
    return "".join(f"{x if isinstance(x, str) else json.dumps(x)}\n" for x in lines)


def test_a_run_is_judged_and_leaves_the_live_answers_alone(cases, lead):
    outbox.run_due()
    before = Answer.objects.count(), expect(200, lead.get("/telemetry")), Job.objects.count()
    run = start(lead, GOOD_FLY, BAD_DUE)
    worst, best = results(lead, run)
    assert (worst["case_id"], worst["why"], worst["repeated"]) == (cases[1], "same_figure", True)
    assert (best["outcome"], best["cites_right_evidence"], best["line"]) == ("passed", True, 1)
    assert (status(lead, run), status(lead, start(lead, GOOD_FLY, GOOD_DUE))) == (1, 0)
    assert before == (Answer.objects.count(), lead.get("/telemetry").json(), Job.objects.count())

    invented = start(lead, GOOD_FLY, answer(DUE, RECEIPT_RULE, "Not there."))
    assert outcomes(lead, invented)[cases[1]] == "gate_failed"
    expect(409, settle(lead, invented, cases[1]))
    verify()


def test_nothing_goes_unreported(cases, lead):
    lines = [
        GOOD_FLY,
        BAD_FLY,
        GOOD_DUE | {"question": "Why?"},
        GOOD_DUE | {"case_id": "7"},
        {"question": DUE, "text": " "},
        GOOD_DUE | {"requester": {"groups": ["board"]}},
        {"question": DUE},
        3,
    ]
    run = start(lead, *lines)
    assert [each["line"] for each in run["unused_lines"]] == [2, 3, 4, 5, 6, 7, 8]
    assert outcomes(lead, run) == {cases[0]: "passed", cases[1]: "unanswered"}
    assert status(lead, start(lead, GOOD_FLY, GOOD_DUE, 3), allow_unsure=True) == 1
    for body in ({"answers": []}, {"answers": [3]}, {}, {"ask": True, "answers": []}, {"x": 1}):
        expect(422, lead.post("/runs", {"snapshot": "v1", **body}))
    assert Run.objects.count() == 2


def test_one_answer_serves_each_case_of_its_question_and_requester(cases, helpdesk, lead):
    wrong = "Submit receipts in 60 days.", RECEIPT_RULE, RECEIPT_RULE
    twin = reject(helpdesk, lead, f" {DUE.upper()}", *wrong)
    staff = reject(helpdesk, lead, DUE, *wrong, requester={"groups": ["staff"]})
    snapshot("v2")
    asked = list(map(json.loads, lead.get("/runs/questions", snapshot="v2").text.splitlines()))
    assert [(x["case_id"], x["requester"]["groups"]) for x in asked] == [
        (cases[0], []),
        (cases[1], []),
        (staff, ["staff"]),
    ]

    def served_by(*lines):
        run = start(lead, *lines, snapshot="v2")
        assert not run["unused_lines"]
        found = {each["case_id"]: each["line"] for each in results(lead, run)}
        return [found[case] for case in (cases[1], twin, staff)]

    said = {"claims": GOOD_DUE["claims"]}
    assert served_by(*(each | said for each in asked)) == [2, 2, 3]
    assert served_by(GOOD_DUE) == [1, 1, 1]
    assert served_by(GOOD_DUE, GOOD_DUE | {"requester": {"groups": ["Staff"]}}) == [1, 1, 2]
    assert served_by({"case_id": cases[1], **said}, BAD_DUE | {"external_id": twin}) == [1, 2, None]


def test_a_settlement_holds_for_the_same_answer_in_later_runs(cases, lead):
    run = start(lead, GOOD_FLY, VAGUE_DUE)
    assert (status(lead, run), status(lead, run, allow_unsure=True)) == (3, 0)
    for _ in range(2):
        assert expect(201, settle(lead, run, cases[1], note="Fine."))["outcome"] == "passed"
    assert (status(lead, run), Settlement.objects.count()) == (0, 1)

    workspace.document("travel", TRAVEL.replace("## 1", "A new opening.\n\n## 1"))
    snapshot("v2")
    later = start(lead, GOOD_FLY, VAGUE_DUE | {"model": "newer"}, snapshot="v2")
    assert status(lead, later) == 0
    assert status(lead, start(lead, GOOD_FLY, answer(DUE, "Be slow.", RECEIPT_RULE))) == 3
    expect(201, settle(lead, later, cases[1], passed=False))
    assert (status(lead, run), status(lead, later)) == (1, 1)
    verify()


def test_right_evidence_follows_an_unchanged_passage_but_not_an_edited_one(cases, lead):
    moved = TRAVEL.replace("## 1", "A new opening.\n\n## 1").replace("30 days", "60 days")
    workspace.document("travel", moved)
    run = start(lead, GOOD_FLY, answer(DUE, "Submit receipts in 60 days.", "within 60 days"))
    assert [each["why"] for each in results(lead, run)] == ["revised", "right"]
    old = claim(RECEIPT_RULE, quoting(RECEIPT_RULE, version=1))
    backdated = {"question": DUE, "claims": [old], "answered_at": "2001-01-01T00:00:00Z"}
    assert outcomes(lead, start(lead, backdated))[cases[1]] == "gate_failed"


def test_a_baseline_excuses_only_what_was_no_better_in_it(cases, lead):
    base = start(lead, GOOD_FLY, BAD_DUE, label="main")
    swapped = start(lead, BAD_FLY, GOOD_DUE, label="main")
    changes = [(x["change"], x["before"]) for x in results(lead, swapped, baseline="main")]
    assert changes == [("regressed", "passed"), ("fixed", "repeated")]
    assert status(lead, swapped, baseline=base["id"]) == 1
    assert status(lead, start(lead, GOOD_FLY, BAD_DUE), baseline=base["id"]) == 0
    assert status(lead, start(lead, BAD_FLY, VAGUE_DUE), baseline="main") == 3
    half = start(lead, GOOD_FLY)
    assert status(lead, half, baseline=half["id"]) == 1
    assert status(lead, base, baseline=half["id"]) == 1
    expect(404, lead.get(f"/runs/{base['id']}", baseline="main"))
    page = lead.pages.get(f"/runs/{swapped['id']}/{cases[0]}/?baseline={base['id']}").text
    assert FARE in page
    assert "Answer in" in page


def test_a_run_keeps_its_terms_and_a_failed_one_never_becomes_the_baseline(cases, lead):
    body = {"snapshot": "v1", "answers": [GOOD_FLY], "baseline": "main"}
    assert "first run with a label" in expect(404, lead.post("/runs", body))["detail"]
    first, terms = start(lead, GOOD_FLY, BAD_DUE, label="main"), {"baseline": "main"}
    for _ in range(2):
        run = start(lead, BAD_FLY, BAD_DUE, label="main", **terms)
        assert (run["baseline"], run["exit_status"], status(lead, run)) == (first["id"], 1, 1)
    better = start(lead, GOOD_FLY, GOOD_DUE, label="main", **terms)
    run = start(lead, GOOD_FLY, VAGUE_DUE, allow_unsure=True, **terms)
    assert (run["baseline"], status(lead, run)) == (better["id"], 0)
    assert status(lead, run, allow_unsure=False) == 3
    assert "Answer in" in lead.pages.get(f"{run['url']}{cases[1]}/").text


def test_the_xml_is_valid_with_any_text(helpdesk, lead):
    awkward = "<a>]]>&amp;\"'\x01\x0b\x1b\ufffe\uffff 😀"
    reject(helpdesk, lead, awkward, awkward, FARE_RULE, "No.")
    snapshot()
    run = start(lead, answer(awkward, awkward, FARE_RULE), {awkward: 1}, label=awkward)
    xml = ElementTree.fromstring(lead.get(f"/runs/{run['id']}/junit").content)
    assert "<a>]]>&amp;\"'����� 😀" in xml.find("*/testcase/failure").text
    assert [xml.get(name) for name in ("tests", "failures", "errors")] == ["2", "1", "1"]
    assert "<a>]]>" not in lead.pages.get(f"/runs/{run['id']}/").text


def test_groups_limit_results_counts_and_text(cases, lead, reviewer, stranger, helpdesk):
    workspace.document("perks", SECRET, groups=["board"])
    chief = workspace.person("chief", "lead", groups=["compliance", "board"])
    wide = workspace.assistant("wide", groups=["board"], user_groups=["board"])
    secret = claim(SECRET, quoting(SECRET, "perks"))
    hidden = chief.reject(wide.submit(secret, question="A zeppelin?")["claims"][0])["id"]
    snapshot("v2")
    expect(422, chief.post("/runs", {"snapshot": "v2", "answers": [GOOD_FLY]}))
    expect(404, lead.post("/runs", {"snapshot": "v2", "assistant": "wide", "ask": True}))
    leaky = {"question": DUE, "claims": [secret]}
    run = start(chief, GOOD_FLY, leaky, snapshot="v2", assistant="wide")
    expect(201, settle(chief, run, cases[1], note=SECRET))
    # For an assistant that may not read it, it is as unknown as one that is not there.
    blind = start(lead, leaky, snapshot="v2")
    missing = start(lead, {"question": DUE, "claims": [claim(SECRET, quoting("x", "nil"))]})
    assert results(lead, blind)[0]["answer"] == results(lead, missing)[0]["answer"]
    assert outcomes(chief, blind)[hidden] == "unanswered"

    assert (run["cases"], lead.get(f"/runs/{run['id']}").json()["cases"]) == (3, 2)
    assert (run["has_hidden_cases"], blind["has_hidden_cases"]) == (False, True)
    assert sum(lead.get(f"/runs/{run['id']}").json()["outcomes"].values()) == 2
    counts = lead.pages.get(f"/runs/{run['id']}/counts/").text
    assert "no answer" not in counts and "Passed:" in counts
    expect(409, settle(lead, run, cases[1]))
    expect(404, settle(lead, run, hidden))
    for each in (run, blind):
        root = f"/runs/{each['id']}"
        calls = [root, f"{root}/junit", f"{root}/results", f"{root}/results/{cases[1]}"]
        pages = [f"{root}/{x}" for x in ("", "junit/", "counts/", f"{cases[1]}/")]
        for viewer, code in ((lead, 200), (stranger, 404), (reviewer, 403)):
            for reply in [*map(viewer.get, calls), *map(viewer.pages.get, pages)]:
                assert (reply.status_code, "zeppelin" in reply.text) == (code, False)
    assert "zeppelin" in chief.pages.get(f"/runs/{run['id']}/{cases[1]}/").text
    assert "zeppelin" not in lead.get("/runs/questions", snapshot="v2").text
    assert expect(200, stranger.get("/runs"))["results"] == []
    expect(403, helpdesk.get("/runs"))


def test_a_purged_case_is_skipped(cases, lead):
    run = start(lead, GOOD_FLY, BAD_DUE)
    connection.check_constraints()  # PostgreSQL drops no trigger while checks are pending.
    triggers.remove()
    FrozenCase.objects.filter(case_id=cases[1]).update(content="")
    Result.objects.filter(case_id=cases[1]).update(reply="")
    for each in (run, start(lead, GOOD_FLY)):
        assert (status(lead, each), outcomes(lead, each)[cases[1]]) == (0, "purged")
        assert "A purged case" in lead.pages.get(f"/runs/{each['id']}/{cases[1]}/").text
    FrozenCase.objects.update(content="")
    assert lead.get(f"/runs/{run['id']}").json()["exit_status"] == 2


def test_ask_answers_in_a_job_that_goes_on_after_a_failure(cases, lead, monkeypatch):
    compose, asked = asking.compose_answer, []

    def failing_once(assistant, question, groups):
        asked.append(question)
        if len(asked) == 2:
            raise ModelFailed("The model is down.")
        return compose(assistant, question, groups)

    monkeypatch.setattr(asking, "compose_answer", failing_once)
    run = expect(202, lead.post("/runs", {"snapshot": "v1", "ask": True}))
    path = f"/runs/{run['id']}"
    assert (run["status"], run["exit_status"]) == ("running", 2)
    expect(409, lead.get(f"{path}/junit"))
    assert expect(200, lead.post(f"{path}/stop"))["status"] == "stopped"
    outbox.run_due()
    lead.pages.post(f"{path}/resume/")
    outbox.run_due()
    page = lead.pages.get(f"{path}/").text
    assert "The model is down." in page
    assert "1 of 2 cases" in page
    expect(202, lead.post(f"{path}/resume"))
    outbox.run_due()
    asking.ask_questions(run["id"])
    assert (asked, outcomes(lead, run)[cases[1]]) == ([FLY, DUE, DUE], "passed")
    assert (lead.get(path).json()["status"], Answer.objects.count()) == ("finished", 2)
    expect(409, lead.post(f"{path}/stop"))
    verify()


def test_a_long_upload_is_judged_by_a_job_that_shows_its_progress(cases, lead, monkeypatch):
    for module in ("waiting", "views"):
        monkeypatch.setattr(f"evalset.runs.{module}.BATCH", 1)
    prose = {"question": FLY, "text": f"{FARE} [1]", "sources": [{"id": "1", "text": FARE_RULE}]}
    lines = [BAD_DUE | {"case_id": cases[1]}, prose, 3]
    file = SimpleUploadedFile("a.jsonl", jsonl(*lines).encode())
    path = lead.pages.post("/runs/", {"snapshot": "v1", "file": file})["Location"]
    run, mark, pages = {"id": path.split("/")[2]}, waiting.mark, []
    expect(409, lead.post(f"{path}stop"))

    def watched(*batch):
        pages.append(lead.pages.get(path).text)
        if len(pages) == 2:
            raise MemoryError
        return mark(*batch)

    monkeypatch.setattr(waiting, "mark", watched)
    with pytest.raises(MemoryError):
        waiting.judge_answers(run["id"])
    outbox.run_due()
    waiting.judge_answers(run["id"])
    assert [re.search(r"(\d) of 2 cases", page)[1] for page in pages] == ["0", "1", "1"]
    assert results(lead, run) == results(lead, start(lead, *lines))
    assert (status(lead, run), WaitingAnswer.objects.count()) == (1, 0)

    body = {"snapshot": "v1", "answers": [GOOD_FLY], "background": True}
    run = expect(202, lead.post("/runs", body))
    assert run["status"] == "running"
    outbox.run_due()
    assert outcomes(lead, run) == {cases[0]: "passed", cases[1]: "unanswered"}
    verify()


def test_duplicates_are_listed_and_settled_as_one(cases, helpdesk, lead):
    wrong = "Submit receipts in 60 days.", RECEIPT_RULE
    reject(helpdesk, lead, DUE.upper(), *wrong, RECEIPT_RULE)
    other = reject(helpdesk, lead, DUE, *wrong, "Receipts are due in a month.")
    snapshot("v2")
    run = start(lead, BAD_FLY, *[VAGUE_DUE] * 9, snapshot="v2")
    assert [each["count"] for each in results(lead, run, grouped=True)] == [1, 2, 1]
    page = lead.pages.get(f"/runs/{run['id']}/").text
    for words in ("2 times", "1 repeated the mistake", "Lines 3, 4, 5, 6, 7 and 3 more"):
        assert page.count(words) == 1, words
    expect(201, settle(lead, run, cases[1]))
    assert [each["case_id"] for each in results(lead, run, outcome="cannot_tell")] == [other]
    verify()


def test_a_flood_of_blank_lines_is_not_read_to_its_end(cases, lead, monkeypatch):
    monkeypatch.setattr("reviewer.intake.jsonl.MOST_BLANK_LINES", 100)
    form = {"snapshot": "v1", "file": SimpleUploadedFile("a.jsonl", b"\n" * 10**6)}
    detail = expect(422, lead.api.post("/api/v1/runs/upload", form))["detail"]
    assert "Line 101: The rest was not read" in detail


def test_prose_vendors_and_sheets_can_be_uploaded(cases, lead):
    sources = [{"id": "1", "text": RECEIPT_RULE}]
    vendor = {"answer": RECEIPT_RULE, "context": [{"page_content": RECEIPT_RULE}]}
    files = {
        "a.jsonl": jsonl({"question": DUE, "text": f"{RECEIPT_RULE} [1]", "sources": sources}),
        "b.json": jsonl({"case_id": cases[1], "response": vendor}),
        "c.csv": f"Id,Question,Answer,Context\n{cases[1]},When?,{RECEIPT_RULE},{RECEIPT_RULE}\n",
    }
    files["d.txt"] = files["c.csv"].replace(",", "\t")
    for name, content in files.items():
        form = {"snapshot": "v1", "file": SimpleUploadedFile(name, content.encode())}
        run = expect(201, lead.api.post("/api/v1/runs/upload", form))
        assert outcomes(lead, run)[cases[1]] == "passed", name
        form["file"].seek(0)
        later = expect(202, lead.api.post("/api/v1/runs/upload", form | {"background": True}))
        waiting.judge_answers(later["id"])
        assert results(lead, later) == results(lead, run), name

    form = {"snapshot": "v1", "label": "kept", "file": SimpleUploadedFile("d.jsonl", b"{\xff\n")}
    refused = lead.pages.post("/runs/", form)
    assert (refused.status_code, 'value="kept"' in refused.text) == (422, True)
    assert "Line 1" in refused.text
    assert "Snapshot is required." in lead.pages.post("/runs/", {"snapshot": ""}).text


def test_pages_are_paged_at_a_constant_cost(cases, helpdesk, lead, monkeypatch):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert lead.pages.get(path).status_code == 200
        return len(captured)

    small = start(lead, GOOD_FLY, BAD_DUE)
    for each in helpdesk.submit(*[claim()] * 5)["claims"]:
        lead.reject(each)
    snapshot("v2")
    queries("/runs/")
    listing, large = queries("/runs/"), start(lead, BAD_FLY, GOOD_DUE, snapshot="v2")
    assert queries(f"/runs/{small['id']}/") == queries(f"/runs/{large['id']}/")
    assert queries("/runs/") == listing
    assert large["id"] not in lead.pages.get("/runs/?snapshot=v1").text

    whole, seen, query = list(outcomes(lead, large)), [], {}
    monkeypatch.setattr("evalset.runs.reports.PAGE_SIZE", 3)
    while query.get("cursor", True):
        page = expect(200, lead.get(f"/runs/{large['id']}/results", **query))
        seen, query = seen + page["results"], {"cursor": page["next_cursor"]}
    assert [each["case_id"] for each in seen] == whole
    assert len(results(lead, large, outcome="passed")) == 1


def test_the_command_has_a_status_for_each_end(cases, tmp_path, capsys, monkeypatch):
    file, xml, out = tmp_path / "new.jsonl", tmp_path / "reports" / "junit.xml", StringIO()

    def evaluate(lines, *options):
        file.write_text(jsonl(*lines))
        try:
            call_command("eval", "v1", str(file), f"--junit={xml}", *options, stdout=out)
        except CommandError as error:
            return error.returncode
        return 0

    assert evaluate([GOOD_FLY, GOOD_DUE]) == 0
    assert ElementTree.parse(xml).getroot().get("tests") == "2"
    assert evaluate([GOOD_FLY, BAD_DUE], "--label=main") == 1
    assert f"Line 2: {DUE} [{cases[1]}]: Mistake repeated." in out.getvalue()
    assert "1 repeated the mistake, 1 passed" in out.getvalue()
    assert evaluate([GOOD_FLY, BAD_DUE], "--baseline=main") == 0
    assert evaluate([GOOD_FLY, "{", GOOD_DUE]) == 1
    assert "Line 2: Not JSON" in out.getvalue()
    assert evaluate([GOOD_FLY, VAGUE_DUE]) == 3
    assert evaluate([GOOD_FLY, VAGUE_DUE], "--allow-unsure") == 0
    monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(jsonl(GOOD_FLY, GOOD_DUE).encode())))
    call_command("eval", "v1", "--label=piped", "-", stdout=out)
    call_command("eval", "v1", "--ask", "--allow-unsure", stdout=out)
    call_command("eval", "v1", "--questions")
    assert [json.loads(x)["question"] for x in capsys.readouterr().out.splitlines()] == [FLY, DUE]
    made = Run.objects.count()
    for option in ("--baseline=nil", "--format=nil", "--assistant=nil", "--ask"):
        assert evaluate([GOOD_FLY], option) == 2
    assert (evaluate([]), Run.objects.count(), xml.exists()) == (2, made, False)
