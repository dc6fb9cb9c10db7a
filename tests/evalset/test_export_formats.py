import json

import pytest
from django.template.loader import render_to_string
from hypothesis import given, settings
from hypothesis import strategies as st

from evalset.exporters import EXPORTERS, xlsx
from evalset.snapshots.reading import thaw
from tests.evalset.exports import (
    AWKWARD,
    KINDS,
    MARKERS,
    case,
    csv_rows,
    saying,
    unguarded,
    written,
    xlsx_rows,
)


def lines(content):
    return [json.loads(line) for line in content.decode().splitlines()]


def from_table(row):
    return [row["question"], row["expected"], row["evidence"].split("\n\n")]


def from_details(details):
    return [details["question"], details["expected"], [e["quote"] for e in details["evidence"]]]


# For each format, each case's question, the answer that it expects, and its evidence.
READERS = {
    "csv": lambda content: [
        from_table({name: unguarded(text) for name, text in row.items()})
        for row in csv_rows(content)
    ],
    "xlsx": lambda content: [*map(from_table, xlsx_rows(content))],
    "ragas": lambda content: [
        [each["user_input"], each["reference"], each["reference_contexts"]]
        for each in lines(content)
    ],
    "deepeval": lambda content: [
        [each["input"], each["expected_output"], each["context"]] for each in json.loads(content)
    ],
    "promptfoo": lambda content: [from_details(e["vars"]["case"]) for e in json.loads(content)],
    "inspect": lambda content: [
        [each["input"], each["target"], from_details(each["metadata"])[2]]
        for each in lines(content)
    ],
}


@pytest.mark.parametrize("name", READERS)
def test_awkward_text_comes_back_unchanged(name):
    found = READERS[name](written(name, map(saying, AWKWARD)))
    assert found == [[text, text, [text]] for text in AWKWARD]


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from(["_", "_x", "000D", "'", "=", " ", "\r", "\x0b", '"', ",", "&"])
        | st.characters(exclude_categories=["Cs"], exclude_characters="\0"),
        min_size=1,
    ).map("".join)
)
def test_any_text_comes_back_unchanged(text):
    awkward = saying(text)
    assert thaw(written("jsonl", [awkward]).decode()) == awkward
    for name, read in READERS.items():
        assert read(written(name, [awkward]))[0][:2] == [text, text]


@pytest.mark.parametrize("name", READERS)
def test_every_kind_of_case_says_what_it_expects(name):
    content = written(name, [each for each, _ in KINDS.values()])
    assert [row[1] for row in READERS[name](content)] == [right for _, right in KINDS.values()]


def test_a_grader_is_told_of_a_mistake_only_where_the_words_were_one():
    cases = [each for each, _ in KINDS.values()]
    samples = lines(written("inspect", cases))
    assert [each["metadata"]["expectation"] for each in samples] == list(KINDS)
    criteria = [each["metadata"]["criterion"] for each in samples]
    assert ["Mistake: Fly freely." in each for each in criteria] == [1, 0, 1, 0, 0]
    assert [row["expectation"] for row in csv_rows(written("csv", cases))] == list(KINDS)


@pytest.mark.parametrize("name", READERS)
def test_no_cases_make_a_valid_file(name):
    assert READERS[name](written(name, [])) == []


@pytest.mark.parametrize("name", ["ragas", "deepeval", "promptfoo", "inspect"])
def test_files_for_tools_read_the_same_in_any_locale(name):
    assert written(name, map(saying, AWKWARD)).isascii()


def test_promptfoo_gets_no_text_where_it_would_run_it():
    (test,) = json.loads(written("promptfoo", [saying("{{ canary }}")]))
    assert list(test.pop("vars")) == ["case"]
    assert "canary" not in json.dumps(test)


def test_deepeval_markers_are_disarmed_and_the_metadata_keeps_the_original():
    goldens = json.loads(written("deepeval", map(saying, MARKERS)))
    for text, golden in zip(MARKERS, goldens, strict=True):
        assert golden.pop("additional_metadata")["question"] == text
        assert text not in json.dumps(golden)
        assert golden["input"].replace("\u2060", "") == text


def test_text_too_long_for_a_cell_is_cut_between_characters_and_says_so():
    fits, too_long = "&" * xlsx.LONGEST_CELL, "a" + "🛫" * 16_384
    (row,) = xlsx_rows(written("xlsx", [case(question=fits, answer=too_long)]))
    assert row["question"] == fits
    assert row["answer"].endswith("🛫" + xlsx.CUT)
    assert len(row["answer"].encode("utf-16-le")) <= 2 * xlsx.LONGEST_CELL


@pytest.mark.parametrize("count", [4, 5])
def test_cases_that_overflow_a_sheet_go_on_in_the_next(monkeypatch, count):
    monkeypatch.setattr(xlsx, "MOST_ROWS", 3)
    cases = [case() for _ in range(count)]
    content = written("xlsx", cases)
    assert [row["id"] for row in xlsx_rows(content)] == [str(each.id) for each in cases]
    assert (b"sheet2.xml" in content, b"sheet3.xml" in content) == (True, count == 5)


def test_the_menu_offers_every_format():
    query = [("kind", ["amount"]), ("cursor", ["1"])]
    menu = render_to_string("exports/menu.html", {"query": query})
    assert all(f'<option value="{name}">' in menu for name in EXPORTERS)
    assert ('name="kind" value="amount"' in menu, "cursor" in menu) == (True, False)
