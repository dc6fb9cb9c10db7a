import pytest

from reviewer.library.uploads.names import read_name, title_core
from spans.likeness import shared, sketch, wording


@pytest.mark.parametrize(
    ("filename", "key", "day"),
    [
        ("Travel Policy 2024-03-01.pdf", "travel-policy", "2024-03-01"),
        ("travel_20240301_FINAL (2).docx", "travel", "2024-03-01"),
        ("Travel, 1st March 2024.pdf", "travel", "2024-03-01"),
        ("Travel March 1, 2024.pdf", "travel", "2024-03-01"),
        ("travel 25.03.2024.pdf", "travel", "2024-03-25"),
        ("travel-v2.1-2024-03-01.pdf", "travel", "2024-03-01"),
        ("Travel 2024-Mar-01.PDF", "travel", "2024-03-01"),
        ("Travel 1st of March 2024.pdf", "travel", "2024-03-01"),
        ("travel_20240301_101500.pdf", "travel", "2024-03-01"),
        ("Travel 2024-03-01 10.15.00.pdf", "travel", "2024-03-01"),
        ("差旅 2024年3月1日.pdf", "差旅", "2024-03-01"),
        ("Travel March 2024.pdf", "travel", None),
        ("Circular 2024-03.pdf", "circular-2024-03", None),
        ("Copy of Travel.docx.pdf", "travel", None),
        ("Marketing 12 2024.pdf", "marketing-12", None),
        ("travel-archived-2023.pdf", "travel", None),
        ("travel-2024-13-45.pdf", "travel", None),
        ("2024-03-01.md", "folder", "2024-03-01"),
        ("federal-register-2020-17221.pdf", "federal-register-2020-17221", None),
        ("travel 2023-2024.pdf", "travel", None),
        ("ISO 27001.pdf", "iso-27001", None),
        ("差旅政策.pdf", "差旅政策", None),
    ],
)
def test_a_name_gives_a_key_and_only_a_whole_date(filename, key, day):
    name = read_name(filename, "folder")
    assert (name.key, name.dated and name.dated.date().isoformat()) == (key, day)


@pytest.mark.parametrize(
    "filename", ["a 03-04-2024.pdf", "a 25.03.24.pdf", "a 2024-01-01 to 2024-12-31.pdf"]
)
def test_a_date_that_could_be_two_is_not_guessed(filename):
    name = read_name(filename)
    assert (name.dated, name.date_is_unclear) == (None, True)


def test_an_edition_is_no_part_of_a_title():
    assert title_core("Travel policy v2.1 (draft), 2024") == title_core("TRAVEL POLICY")
    assert title_core("Corporate terms") != title_core("Terms")


@pytest.mark.parametrize("length", [100, 20_000])
def test_shared_wording_is_a_share_of_the_longer_text(length):
    words = [f"w{n}" for n in range(length)]
    assert shared(sketch(words), sketch(words)) == 1
    assert shared(sketch(words), sketch(words[: length // 4])) == pytest.approx(0.25, abs=0.05)


def test_layout_is_not_wording_and_no_words_are_like_nothing():
    one, other = "Keep every receipt, always.", "KEEP every\nreceipt – always"
    assert shared(sketch(wording(one)), sketch(wording(other))) == 1
    assert shared(sketch([]), sketch([])) == 0
