import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from pydantic import ValidationError

from reviewer.intake import jsonl
from reviewer.intake.inputs import AnswerIn
from reviewer.ledger.verification import verify
from reviewer.refusals import Invalid
from reviewer.schemas import MOST_ERRORS_NAMED
from tests.answers.helpers import listed
from tests.workspace import FARE_RULE, claim, expect, uncited


def line(*claims, **fields):
    return json.dumps({"question": "Café?", "claims": claims, **fields}, ensure_ascii=False)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "answers.jsonl"


def run(file, assistant="helpdesk"):
    output = StringIO()
    call_command("import", file, assistant=assistant, stdout=output)
    return output.getvalue().splitlines()


def run_with_losses(file):
    output = StringIO()
    with pytest.raises(CommandError, match="Not every line was imported"):
        call_command("import", file, assistant="helpdesk", stdout=output)
    return output.getvalue().splitlines()


def test_each_line_is_reported_by_its_number(helpdesk, file):
    repeated = line(claim(), external_id="a")
    file.write_text("\n".join([repeated, "", line(claim(), uncited()), repeated, line()]), "utf-8")
    assert run(file) == [
        "line 1: queued",
        "line 3: blocked: claim 2 no_support",
        "line 4: duplicate",
        "line 5: declined",
        "1 queued, 1 declined, 1 blocked, 1 duplicate, 0 unreadable",
    ]
    assert len(listed(helpdesk)) == 3


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"question": ', "Not JSON"),
        (b'{"question": "a", "claims": [], "extra": 1}', "extra: unknown field"),
        (b'{"question": "a\\u0000", "claims": []}', "NUL"),
        (b'{"question": "\\ud800", "claims": []}', "Not JSON"),
        (b'{"question": "Caf\xe9?", "claims": []}', "UTF-8"),
        (b"[{}]", "not an array"),
        (b"42", "unreadable"),
    ],
)
def test_an_unreadable_line_fails_the_command_but_costs_no_other(helpdesk, file, bad, cause):
    file.write_bytes(b"\n".join([line(claim("A.")).encode(), bad, line(claim("B.")).encode()]))
    before, report, after, _ = run_with_losses(file)
    assert (before, after) == ("line 1: queued", "line 3: queued")
    assert report.startswith("line 2: unreadable")
    assert cause in report


def test_an_overlong_line_costs_no_other(helpdesk, file, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 500
    file.write_text(f"{line(claim('x' * 2000))}\n{line(claim())}\n", "utf-8")
    report, after, _ = run_with_losses(file)
    assert "longer than the limit" in report
    assert after == "line 2: queued"


def test_an_id_with_other_content_is_reported_and_not_stored(helpdesk, file):
    file.write_text("\n".join(line(claim(text), external_id="a") for text in "AB"), "utf-8")
    assert run_with_losses(file)[1].startswith("line 2: conflicting")
    assert len(listed(helpdesk)) == 1


def test_importing_again_duplicates_nothing_even_without_ids(helpdesk, file):
    file.write_text(f"{line(claim())}\n{line(uncited())}\n", "utf-8")
    run(file)
    assert run(file)[-1] == "0 queued, 0 blocked, 2 duplicate, 0 unreadable"
    assert len(listed(helpdesk)) == 2


def test_an_answer_sent_to_the_api_is_a_duplicate_in_a_file(helpdesk, file):
    expect(201, helpdesk.post("/answers", line(claim(), external_id="a")))
    file.write_text(line(claim(), external_id="a"), "utf-8")
    assert run(file)[0] == "line 1: duplicate"


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\n"), ("utf-16", "\r\n")],
)
def test_a_file_is_read_however_it_was_saved(helpdesk, file, encoding, newline):
    file.write_text(line(claim("A\u2028B")) + f"\n{line()}\n", encoding, newline=newline)
    run(file)
    _, answer = expect(200, helpdesk.get("/answers"))["results"]
    assert (answer["question"], answer["claims"][0]["text"]) == ("Café?", "A\u2028B")


def test_files_joined_end_to_end_are_read_despite_their_byte_order_marks(helpdesk, file):
    file.write_bytes(b"".join(f"{line(claim(text))}\n".encode("utf-8-sig") for text in "AB"))
    assert run(file)[-1].startswith("2 queued")


def test_a_file_cut_inside_a_character_is_refused_with_its_cause(helpdesk, file):
    file.write_bytes(f"{line()}\n{line(claim())}".encode("utf-16")[:-1])
    assert "UTF-8" in run_with_losses(file)[-2]


def test_a_file_whose_name_does_not_tell_is_read_as_it_looks(helpdesk, tmp_path):
    file = tmp_path / "answers.txt"
    file.write_text(
        f"question\tclaim\tdocument\tquote\nMay I?\tYes.\ttravel\t{FARE_RULE}", "utf-16"
    )
    assert run(file)[-1].startswith("1 queued")
    file.write_text(line(claim()), "utf-16")
    assert run(file)[-1].startswith("1 queued")
    file.write_bytes(b"PK\x03\x04" + bytes(range(256)) * 100)
    with pytest.raises(Invalid):
        run(file)


def test_endless_blank_lines_and_unknown_fields_are_not_gone_through(helpdesk, file, monkeypatch):
    monkeypatch.setattr(jsonl, "MOST_BLANK_LINES", 5)
    odd = {f"x{number}": 0 for number in range(100)}
    file.write_text(line() + "\n" * 12 + line(**odd) + "\n" * 30 + line(claim()), "utf-8")
    _, unknown, blank, _ = run_with_losses(file)
    assert unknown.startswith("line 13: unreadable: x0: unknown field; x1")
    assert "blank lines" in blank
    with pytest.raises(ValidationError) as refused:
        AnswerIn(question="Why?", claims=[], **odd)
    assert refused.value.error_count() == MOST_ERRORS_NAMED


def test_an_empty_file_is_an_error(helpdesk, file):
    file.write_text("\n")
    with pytest.raises(CommandError, match="holds no answers"):
        run(file)


def test_an_unknown_assistant_is_named(db, file):
    with pytest.raises(Invalid, match="nobody"):
        run(file, "nobody")


def test_enforce_blocks_exactly_the_real_answers_with_an_uncited_claim(helpdesk, lead, corpus):
    file = corpus / "answers/expertqa-claims.jsonl"
    with file.open(encoding="utf-8") as lines:
        with_uncited = [
            f"line {number}"
            for number, text in enumerate(lines, 1)
            if not all(each.get("citations") for each in json.loads(text)["claims"])
        ]
    *reports, total = run(file)
    assert [report.split(":")[0] for report in reports if ": blocked" in report] == with_uncited
    assert total == "98 queued, 51 blocked, 0 duplicate, 0 unreadable"
    assert expect(200, lead.get("/telemetry"))["violations"].keys() == {"no_support"}


def test_observe_queues_all_the_real_answers_once(observed, lead, corpus):
    file = corpus / "answers/expertqa-claims.jsonl"
    assert run(file, "observed")[-1] == "149 queued, 0 blocked, 0 duplicate, 0 unreadable"
    assert run(file, "observed")[-1] == "0 queued, 0 blocked, 149 duplicate, 0 unreadable"
    figures = expect(200, lead.get("/telemetry"))
    assert (figures["answers"], figures["waiting"]) == (149, figures["claims"])
    verify()


COHERE = {"message": {"content": [{"type": "text", "text": "I don't know."}]}}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_file_may_be_one_document_or_an_array(helpdesk, file, indent):
    first, second = json.loads(line(claim())), json.loads(line())
    file.write_text(json.dumps(first, indent=indent))
    assert run(file)[0] == "line 1: queued"
    file.write_text(json.dumps([first, 7, second], indent=indent))
    results = [report.split(": ")[1] for report in run_with_losses(file)[:-1]]
    assert results == ["duplicate", "unreadable", "declined"]


def test_a_broken_document_is_one_error_with_its_place(helpdesk, file):
    file.write_text('{\n\n  "question": "a",\n  "claims": [,]\n}')
    report, _ = run_with_losses(file)
    assert "at line 4" in report


@pytest.mark.parametrize("filling", ["\n", "\n1"])
def test_line_ends_count_towards_the_size_of_a_document(helpdesk, file, settings, filling):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    file.write_text(f"[{filling * (1000 // len(filling))}\n]")
    assert "One JSON document can be up to" in str(run_with_losses(file))


def test_a_broken_first_line_costs_no_other(helpdesk, file):
    file.write_text(f'{{"question": \n{line()}\n{line(claim())}', "utf-8")
    assert run_with_losses(file)[1:3] == ["line 2: declined", "line 3: queued"]


def test_vendor_responses_need_their_format_and_the_error_names_it(helpdesk, file):
    file.write_text(json.dumps({"request": None, "response": COHERE}, indent=2))
    assert "--format cohere" in run_with_losses(file)[0]
    call_command("import", file, assistant="helpdesk", format="Cohere-v2", stdout=StringIO())
    assert len(listed(helpdesk)) == 1
    with pytest.raises(Invalid, match=r"Choose one of jsonl.*anthropic"):
        call_command("import", file, assistant="helpdesk", format="azure")


def test_every_recorded_response_is_imported_once(observed, corpus):
    output = StringIO()
    for path in sorted(corpus.glob("vendors/*.json")) * 2:
        call_command("import", path, assistant="observed", format=path.stem, stdout=output)
    results = [report.split(": ")[1] for report in output.getvalue().splitlines()[::2]]
    assert results == ["queued"] * 11 + ["duplicate"] * 11
