import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spans.extraction import MAX_BYTES, Unreadable, extract

FRENCH = "Les frais de déplacement sont remboursés à 50 € près, hors d’œuvre compris."


def blocks(text):
    found = extract(text.encode(), "policy.txt").blocks
    return [(block.kind, block.level, text[block.start : block.end]) for block in found]


def test_the_text_is_the_file_unchanged():
    text = "  Two  spaces.\r\n\r\n\tAnd a tab. \r\n"
    assert extract(text.encode(), "POLICY.TXT").text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", [FRENCH, "It’s “about” £5 – no more.", "café"])
def test_common_encodings_are_read_without_their_byte_order_mark(text, encoding):
    assert extract(text.encode(encoding), "policy.txt").text == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Командировочные расходы возмещаются при наличии чеков.", "cp1251"),
        ("Командировочные расходы возмещаются при наличии чеков.", "koi8-r"),
        ("Koszty podróży służbowej są zwracane po złożeniu wniosku.", "cp1250"),
        ("Cestovní náhrady se vyplácejí po předložení účtenek.", "cp1250"),
        ("Τα έξοδα ταξιδιού επιστρέφονται με την προσκόμιση αποδείξεων.", "cp1253"),
        ("Seyahat masrafları, fiş ibraz edildiğinde çalışana ödenir.", "cp1254"),
        ("يتم تعويض نفقات السفر عند تقديم الإيصالات.", "cp1256"),
        ("出張の費用は、領収書を提出すると精算されます。", "shift_jis"),
        ("出差费用在提交收据后予以报销，需要经理批准。", "gbk"),
        ("出差費用在提交收據後予以報銷，需要經理批准。", "big5"),
        ("출장 비용은 영수증을 제출하면 환급됩니다.", "euc-kr"),
        ("Fares need approval.", "utf-16-le"),
        ("Plain words. " * 20_000 + "One café.", "cp1252"),
    ],
    ids=lambda value: value[:9],
)
def test_legacy_encodings_are_recognised(text, encoding):
    assert extract(text.encode(encoding), "policy.txt").text == text


def test_a_file_over_the_size_limit_is_refused():
    with pytest.raises(Unreadable, match="limit is 100 MB"):
        extract(bytes(MAX_BYTES + 1), "policy.txt")


@pytest.mark.parametrize(
    ("filename", "size", "is_isolated"),
    [("a.txt", 9, False), ("a.md", 9, False), ("a.md", 200_000, True), ("a.html", 9, True)],
)
def test_only_small_text_is_read_in_this_process(monkeypatch, filename, size, is_isolated):
    calls = []
    monkeypatch.setattr("spans.extraction.isolated", lambda f, data: calls.append(f) or f(data))
    extract(b"a" * size, filename)
    assert bool(calls) == is_isolated


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])))
def test_valid_utf8_is_never_taken_for_something_else(tail):
    assert extract(f"😀{tail}".encode(), "policy.txt").text == f"😀{tail}"


@pytest.mark.parametrize(
    ("data", "filename", "cause"),
    [
        (b"", "a.txt", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (b"\xef\xbb\xbf", "a.md", "empty"),
        (b"a\0b", "a.txt", "binary"),
        ("Cut short: é é é".encode()[:-1], "a.txt", "cut short"),
        (b"\x89PNG\x81\x8d\x90", "a.md", "binary"),
        (b"Text.", "a.xlsx", "not supported"),
        (b"Text.", "a.doc", "old Word format"),
    ],
)
def test_a_refusal_names_its_cause(data, filename, cause):
    with pytest.raises(Unreadable, match=cause):
        extract(data, filename)


def test_blank_lines_and_list_markers_start_blocks():
    assert blocks("Bring:\r\n- a passport\r\n  - signed\r\n- a\r\n  ticket\r\n \r\nThanks.") == [
        ("paragraph", 0, "Bring:"),
        ("item", 1, "- a passport"),
        ("item", 2, "- signed"),
        ("item", 1, "- a\r\n  ticket"),
        ("paragraph", 0, "Thanks."),
    ]


def test_numbered_and_underlined_titles_are_headings():
    text = "Travel\n======\n\n3 Air travel\n\n3.2 Fares\nFares over $500 need approval."
    assert [block[:2] for block in blocks(text)] == [
        ("heading", 1),
        ("heading", 1),
        ("heading", 2),
        ("paragraph", 0),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1. Passport\n\n2. Ticket",
        "1. Passport\n2. Ticket",
        "3.2 Fares over $500 need approval.",
        "3.2 Staff who travel on business must\nkeep their receipts.",
        "30 days is the limit",
    ],
)
def test_lists_and_clauses_are_not_headings(text):
    assert "heading" not in [kind for kind, _, _ in blocks(text)]


def test_a_label_wrapped_to_the_start_of_a_line_is_no_item():
    assert len(blocks("This is subject to paragraph\n(b) of the agreement.")) == 1


@pytest.mark.parametrize("filename", ["a.txt", "a.md", "a.html"])
def test_a_legacy_encoding_is_recorded_since_it_is_a_guess(filename):
    def recorded(text, encoding):
        return [part[:3] for part in extract(text.encode(encoding), filename).set_aside]

    assert recorded(FRENCH, "cp1252") == [("encoding", 0, "Windows-1252")]
    assert recorded(FRENCH, "utf-8") == recorded(FRENCH, "utf-16") == []
    assert recorded("Plain words.", "ascii") == []


@pytest.mark.parametrize(
    "opening", ["BMW", "a\fb", '<meta charset="koi8-r">', "# coding: cp1251\n"]
)
def test_utf8_is_read_whatever_it_opens_with(opening):
    assert extract(f"{opening} £5".encode(), "a.txt").text == f"{opening} £5"
