import json
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import Workbook

from reviewer.intake.sheets import grids, workbooks
from reviewer.refusals import Invalid, TooLarge
from tests import workspace
from tests.intake.sheets import ROWS, as_csv, as_xlsx, read
from tests.workspace import FARE_RULE, RECEIPT_RULE

pytestmark = pytest.mark.django_db

HEAD, *BODY = ROWS
ONE, TWO = "Fares are capped at $500.", "Receipts are due in 30 days."


def cited(answer):
    """Each claim, with what its citations hold."""
    sources = {x.id: x.text or x.url for x in answer.sources}
    return {
        claim.text: [sources.get(x.source) or (x.document, x.quote) for x in claim.citations]
        for claim in answer.all_claims
    }


def only(headings, *rows):
    (answer,) = read([headings.split(","), *rows]).values()
    assert not isinstance(answer, Invalid), answer
    return answer


SAVED = {
    "semicolons": as_csv(ROWS, ";"),
    "tabs in UTF-16": as_csv(ROWS, "\t", "utf-16"),
    "Windows": as_csv(ROWS, ";", "cp1252"),
    "byte order mark": as_csv(ROWS, encoding="utf-8-sig"),
    "old Mac line ends": as_csv(ROWS, newline="\r"),
    "separator line": b"sep=;\r\n" + as_csv(ROWS, ";"),
    "title and gaps": as_csv([["Answers, May"], [], HEAD, ["", "", ""], *BODY, []], ";"),
    "other headings": as_csv([[" USER_INPUT", "response ", "retrieved_contexts"], *BODY]),
    "named speakers": as_csv([["Customer question", "Copilot response", "Context"], *BODY]),
    "padded with NUL": as_csv([HEAD, *([*row[:2], f"{row[2]}\0"] for row in BODY)]),
    "other order": as_csv([["", "x", *row[::-1]] for row in ROWS]),
    "two files joined": as_csv(ROWS[:2]) + as_csv([HEAD, *BODY[1:]], encoding="utf-8-sig"),
    "workbook": as_xlsx(Notes=[["Read me"]], Data=[["Answers"], [], *ROWS]),
}


def test_a_cell_merged_down_a_column_holds_for_each_of_its_rows():
    rows = [["Question", "Answer", "Date", "Source doc"], ["A?", ONE, "2026-03-01", "a.pdf"]]
    rows += [["B?", TWO], [None, ONE], ["C?", ONE]]
    answers = read(as_xlsx(rows, merged=["C2:C4", "D2:D3", "A3:A4"])).values()
    assert [(x.question, bool(x.answered_at), *cited(x).values()) for x in answers] == [
        ("A?", True, [("a.pdf", None)]),
        ("B?", True, [("a.pdf", None)]),
        ("B?", True, []),
        ("C?", False, []),
    ]


def test_claims_under_a_merged_question_stay_one_answer_and_share_merged_evidence():
    rows = [["Question", "Date", "Claim", "Context"], ["A?", "2026-03-01", ONE, FARE_RULE]]
    (answer,) = read(as_xlsx([*rows, [None, None, TWO]], merged=["A2:A3", "D2:D3"])).values()
    assert cited(answer) == {ONE: [FARE_RULE], TWO: [FARE_RULE]}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_gives_the_same_answers_however_it_was_saved(way):
    answers = list(read(SAVED[way]).values())
    assert answers == list(read(ROWS).values())
    assert [[x.question, x.text, x.sources[0].text] for x in answers] == BODY


@given(
    st.lists(st.text('ab ,;\t"\né€', max_size=12), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-16", "utf-8-sig"]),
)
@example([";a;"], ",", "utf-8")
def test_any_question_comes_through_in_its_row(texts, separator, encoding):
    questions = {row: f"Q{text}?" for row, text in enumerate(texts, 2)}
    sheet = as_csv([HEAD[:2], *([x, ONE] for x in questions.values())], separator, encoding)
    assert {row: answer.question for row, answer in read(sheet).items()} == questions


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(save):
    assert list(read(save([["Title"], [], HEAD, BODY[2], [], BODY[0]]))) == [4, 6]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'Why?,"It is left open,x', "quotation mark"),
        (b"Why?,One, two,x", "more cells"),
        (b"Why?,,", "no answer"),
        (b",Because.,", "no question"),
        (b"Why?,#REF!,", "Column B holds the formula error"),
        (b'Why?,Because.,"[""cut sh"', "JSON list"),
        (b"Why?,Because.," + b"x||" * 51, "up to 50 passages"),
        (b"Why?,Because.," + b"x||" * 501, "limit of 500 sources"),
        (b"Why?,Be\0cause.,", "NUL"),
    ],
)
def test_a_bad_row_costs_no_other(line, cause):
    answers = read(as_csv(ROWS[:2]) + line + b"\r\n" + as_csv(BODY[1:]))
    assert cause in str(answers.pop(3))
    assert [answer.question for answer in answers.values()] == [row[0] for row in BODY]


@pytest.mark.parametrize(
    "cell",
    [
        json.dumps([FARE_RULE, RECEIPT_RULE]),
        repr([FARE_RULE, RECEIPT_RULE]),
        json.dumps([{"id": "x9", "page_content": FARE_RULE}, {"text": RECEIPT_RULE}]),
        f"{FARE_RULE}\n\n{RECEIPT_RULE}",
        f"{FARE_RULE}\n---\n{RECEIPT_RULE}",
        f"[1] {FARE_RULE}\n[2] {RECEIPT_RULE}",
    ],
)
def test_a_cell_may_list_passages_which_markers_choose_among(cell):
    marked = only("Question,Answer,Sources", ["Why?", f"{ONE} [1] {TWO} [2]", cell])
    assert cited(marked) == {ONE: [FARE_RULE], TWO: [RECEIPT_RULE]}
    unmarked = only("Question,Answer,Sources", ["Why?", f"{ONE} {TWO}", cell])
    assert cited(unmarked) == dict.fromkeys([ONE, TWO], [FARE_RULE, RECEIPT_RULE])  # noqa: RUF024


def test_an_empty_source_column_keeps_its_number():
    answer = only("Q,A,Source 1,Source 2", ["Why?", f"{TWO} [2]", "N/A", RECEIPT_RULE])
    assert cited(answer) == {TWO: [RECEIPT_RULE]}


def test_a_passage_of_two_paragraphs_does_not_shift_the_numbers():
    long, text = "First.\n\nSecond.", f"{ONE} [1] {TWO} [2]"
    in_columns = only("Q,A,Context 1,Context 2", ["Why?", text, long, RECEIPT_RULE])
    ruled = only("Q,A,Context", ["Why?", text, f"{long}\n\n---\n\n{RECEIPT_RULE}"])
    assert cited(in_columns) == cited(ruled) == {ONE: [long], TWO: [RECEIPT_RULE]}


def test_further_passages_may_have_rows_of_their_own():
    answer = only("Q,A,Chunk", ["Why?", ONE, "One."], ["Why?", ONE, "Two."], ["", "", "Three."])
    assert cited(answer) == {ONE: ["One.", "Two.", "Three."]}


def test_spacing_and_curly_quotes_make_no_other_answer():
    first, again = (only("Q,A", ["Why?", x]) for x in ("It's due in May.", "It’s due\nin\xa0May."))
    assert (first.external_id, first.fingerprint) == (again.external_id, again.fingerprint)


def test_a_decline_cites_nothing():
    assert only("Q,A,Context", ["Why?", "I don't know.", FARE_RULE]).all_claims == []


@pytest.mark.parametrize("name", ["travel", "TRAVEL POLICY", "Travel_Policy.pdf", r"C:\x\file.md"])
def test_a_document_is_found_by_key_title_or_file_name(travel, name):
    quoting = only("Q,A,Document,Quote", ["Why?", f"{ONE} [1]", name, f"“{FARE_RULE}”"])
    assert cited(quoting) == {ONE: [("travel", FARE_RULE)]}
    assert cited(only("Q,A,Source", ["Why?", ONE, name])) == {ONE: [("travel", None)]}


@pytest.mark.parametrize("link", ["", "https://example.com/travel"])
@pytest.mark.parametrize("name", ["Travel Policy 2026", "Travel policy, §3.2", "travel (page iv)"])
def test_a_quote_is_held_to_a_document_whose_name_goes_on(travel, name, link):
    answer = only("Q,A,Document,Quote,Link", ["Why?", ONE, name, "Spas are free.", link])
    assert cited(answer) == {ONE: [("travel", "Spas are free.")]}


@pytest.mark.parametrize("name", ["Spa rules", "Travel policy for contractors"])
def test_a_quote_from_an_unknown_document_is_no_evidence_for_itself(travel, name):
    answer = only("Q,A,Document,Quote", ["Why?", ONE, name, "Spas are free."])
    assert cited(answer) == {ONE: [(name, "Spas are free.")]}


def test_a_name_that_fits_two_documents_is_not_guessed_and_the_answer_stays_the_same(travel):
    sheet = ["Why?", ONE, "Travel policy", FARE_RULE]
    before = only("Q,A,Document,Passage", sheet)
    workspace.document("other", workspace.TRAVEL + "More.")
    after = only("Q,A,Document,Passage", sheet)
    assert [each.sources[0].document for each in (before, after)] == ["travel", None]
    assert (before.external_id, before.model_dump()) == (after.external_id, after.model_dump())


def test_names_and_links_are_no_passages(travel):
    answer = only("Q,A,Sources", ["Why?", ONE, "Travel policy; https://example.com/a?b=1"])
    assert cited(answer) == {ONE: [("travel", None), "https://example.com/a?b=1"]}


def test_claims_are_gathered_by_question_even_when_apart_or_under_merged_cells():
    answers = read(
        [
            ["Question", "Claim", "Passage"],
            ["Why?", f"{ONE} [4]", FARE_RULE],
            ["", "", "More."],
            ["When?", "Soon.", ""],
            ["Why?", TWO, RECEIPT_RULE],
        ]
    )
    assert cited(answers[2]) == {ONE: [FARE_RULE, "More."], TWO: [RECEIPT_RULE]}
    assert cited(answers[4]) == {"Soon.": []}


def test_an_answer_is_never_imported_without_one_of_its_claims():
    rows = [["7", "Why?", ONE], ["8", "Why?", TWO], ["7", "Why?", "#VALUE!"]]
    answers = read([["Id", "Question", "Claim"], *rows])
    assert str(answers[2]).startswith("Row 4: Column C")
    assert answers[3].external_id == "8"


def test_numbers_and_dates_in_a_workbook_read_as_in_text():
    head = ["ID", "Question", "Answer", "Date", "Model", "User"]
    typed = read(as_xlsx([head, [1001.0, "Why?", ONE, datetime(2026, 3, 1, 9, 30), 4.5, 17]]))  # noqa: DTZ001
    assert typed == read([head, ["1001.0", "Why?", ONE, "2026-03-01 09:30", "4.5", "17"]])
    assert (typed[2].external_id, typed[2].model, typed[2].requester.id) == ("1001", "4.5", "17")


@pytest.mark.parametrize(
    "dates",
    [
        ["1 March 2026"],
        ["2026/03/01"],
        ["1-Mar-26"],
        ["2026年3月1日"],
        ["Sun Mar 01 2026 01:00:00 GMT+0100 (Central European Standard Time)"],
        ["46082"],
        ["1772323200"],
        ["01/03/2026", "13/03/2026"],
        ["3/1/26", "3/13/26"],
        ["01.03.2026 00:00", "31.03.2026"],
    ],
)
def test_dates_are_read_as_their_column_shows(dates):
    answers = read([["Q", "A", "Date"], *(["Why?", ONE, date] for date in dates)])
    assert answers[2].answered_at == datetime(2026, 3, 1, tzinfo=UTC)


def test_a_date_with_two_readings_is_not_guessed():
    assert "could be" in str(read([["Q", "A", "Date"], ["Why?", ONE, "01/03/2026"]])[2])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (as_xlsx(May=ROWS, June=ROWS), "'May', 'June'"),
        (as_csv(BODY), "No column holds the question"),
        (as_csv([["Question", "Expected answer"], ["Why?", ONE]]), "No column holds the answer"),
        (
            as_csv([["Q", "Old answer", "New answer"], ["?", ONE, TWO]]),
            "No column holds the answer",
        ),
        (b"%PDF-1.7", "This is a PDF"),
        (as_xlsx(ROWS)[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old .xls"),
        (as_csv(ROWS, encoding="utf-16")[:-1], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(Invalid, match=cause):
        read(data)


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "LARGEST_UNPACKED", 2**20)
    file = BytesIO(as_xlsx(ROWS))
    with ZipFile(file, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2**20))
    with pytest.raises(TooLarge, match="limit of 1 MB"):
        read(file.getvalue())


def test_claims_under_an_unreadable_row_do_not_join_the_answer_above():
    answers = read(b'Question,Claim\nFly?,Book early.\nRail?,"Go" by train.\n,Keep the ticket.\n')
    assert list(cited(answers[2])) == ["Book early."]
    assert "other row is left out too" in str(answers[3])


def test_two_whole_answers_with_one_id_are_not_taken_for_one():
    head = ["ID", "Question", "Answer", "Claim"]
    answers = read([head, ["7", "Why?", ONE, ""], ["7", "Why?", TWO, ""]])
    assert "different answers" in str(answers[2])


def test_markers_that_number_another_list_take_no_evidence_from_their_row():
    answer = only("Q,Claim,Context", ["Why?", f"{ONE} [2][5]", f"{FARE_RULE}\n\n{RECEIPT_RULE}"])
    assert cited(answer) == {ONE: [FARE_RULE, RECEIPT_RULE]}


@pytest.mark.parametrize(
    "sheet",
    [
        [HEAD, ["Why?", f"{ONE} [^\0]", FARE_RULE], BODY[0]],
        [HEAD, ["Why?", ONE, r"['\ud800']"], BODY[0]],
        [HEAD, ["Why?", ONE, f"[{{'text': 'x', 'id': 0x{'f' * 5000}}}]"], BODY[0]],
        as_xlsx([HEAD, ["Why_xD800_?", ONE, FARE_RULE], BODY[0]]),
    ],
    ids=["NUL in a marker", "half a character", "a vast number", "half a character in a workbook"],
)
def test_what_cannot_be_stored_costs_only_its_row(sheet):
    answers = read(sheet)
    assert isinstance(answers[2], Invalid)
    assert answers[3].question == BODY[0][0]


def test_a_file_is_not_read_again_without_end(monkeypatch):
    monkeypatch.setattr(grids, "LAST_ROW", 1000)
    with pytest.raises(Invalid, match="Too many quotation marks"):
        read(b"Question,Answer\n" + b'x","\n' * 200)
    with pytest.raises(TooLarge, match="empty"):
        read(b"Question,Answer\n" + b"\n" * 1000)


def test_a_question_that_looks_like_headings_is_not_taken_for_them():
    assert only("Question,Answer", ["Q;a;?", ONE]).question == "Q;a;?"


@pytest.mark.parametrize("heading", ["Answer", "Claim"])
def test_too_long_a_text_is_refused_before_its_markers_are_read(heading):
    answers = read([["Question", heading], ["Why?", "So[1-50]" * 100_000]])
    assert "limit of 200,000 characters" in str(answers[2])


def test_a_quotation_mark_between_tabs_need_not_be_quoted():
    answers = read(b'Question\tAnswer\nWho?\t"Staff" means employees.\nWhen?\tIn May.\n')
    assert [x.text for x in answers.values()] == ['"Staff" means employees.', "In May."]


def test_a_number_keeps_the_unit_that_its_cell_shows():
    shown = {
        (0.15, "0%"): "15%",
        (0.075, "0.0%"): "7.5%",
        (15, '0"%"'): "15",
        (0.125, "0%"): "13%",
        (1.005, "$0.00"): "$1.01",
        (-5, "$0"): "-$5",
        (1250.5, '"$"#,##0.00_);("$"#,##0.00)'): "$1,250.50",
        (20, r"#,##0\ [$€-407]"): "20 €",
        (20, "[$-409]0"): "20",
    }
    book, file = Workbook(), BytesIO()
    book.active.append(HEAD)
    for row, (number, layout) in enumerate(shown, 2):
        book.active.append([f"Row {row}?", number])
        book.active.cell(row, 2).number_format = layout
    book.save(file)
    assert [answer.text for answer in read(file.getvalue()).values()] == list(shown.values())


@pytest.mark.parametrize(
    ("line", "is_shifted"),
    [
        ("Why?,Yes, Ada approves.,", True),
        ("Why?,Yes, unless it is late.", True),
        ("If I fly, who pays?,We do.", True),
        ("Why?,The cap is $1,200 a night.", True),
        ("Why?,Yes,It is so.,", False),
        ("Why?,Yes", False),
        ("Why?, yes it is., and so on.", False),
        ('Why?,"Yes, unless late",unless late', False),
    ],
)
def test_a_comma_in_a_sentence_never_shifts_a_short_row(line, is_shifted):
    answers = read(as_csv(ROWS[:2]) + line.encode())
    assert isinstance(answers[3], Invalid) == is_shifted
    assert not is_shifted or "quotation marks" in str(answers[3])


def test_a_space_may_follow_every_separator():
    assert read(b"Question, Answer\nwho pays, we do\n")[2].text == "we do"


@pytest.mark.parametrize(
    "lines",
    [
        'Who?\t"Staff means all.\tOne.\nSize?\tIt is 5"\tTwo.',
        'Who?\t"Staff means all.\tOne.\n\nSize?\tSmall.\tIt is 5"',
        'Who?\t"Staff means all.\tIt is 5"',
    ],
)
def test_a_stray_quotation_mark_between_tabs_never_joins_cells(lines):
    bullets = ["How?", "Do this:\n•\tBook.\n•\tFly.", FARE_RULE]
    sheet = as_csv([HEAD], "\t") + f"{lines}\n".encode() + as_csv([bullets], "\t")
    joined, whole = read(sheet).values()
    assert "quotation mark" in str(joined)
    assert isinstance(joined, Invalid)
    assert whole.text == bullets[1]
