import pytest

from tests import workspace
from tests.spans.pdfs import build, lines
from tests.workspace import expect

API, PAGES = "/api/v1/documents/pay/versions/1", "/library/pay/versions/1"
ADDRESSES = [
    f"{API}/pages/1",
    f"{API}/boxes?end=5",
    f"{PAGES}/pages/1.jpg",
    f"{PAGES}/printed/?end=5",
]


@pytest.fixture
def insider(db):
    pdf = build(lines("Bonuses are paid in March."))
    workspace.document("pay", bytes(pdf.output()), suffix=".pdf", groups=["hr"])
    return workspace.person("insider", "reader", groups=["hr"])


def get(member, address):
    return (member.api if address.startswith("/api/") else member.pages).get(address)


def test_pictures_and_boxes_are_only_for_the_documents_readers(insider, stranger):
    for address in ADDRESSES:
        assert get(insider, address).status_code == 200
        assert get(stranger, address).status_code == 404


def test_a_picture_is_a_jpeg_that_no_cache_keeps(insider):
    response = get(insider, f"{PAGES}/pages/1.jpg")
    assert (response["Content-Type"], response.content[:2]) == ("image/jpeg", b"\xff\xd8")
    assert "no-store" in response["Cache-Control"]


def test_only_the_words_of_the_passage_are_boxed(insider):
    (first,), (last,) = (
        expect(200, get(insider, f"{API}/boxes?start={start}&end={end}"))["results"]
        for start, end in [(0, 7), (20, 26)]
    )
    assert first["page"] == last["page"] == 1
    assert 0 < first["left"] < first["right"] < last["left"] < last["right"] < 1


def test_a_page_that_is_not_there_is_not_found(insider, travel):
    for address in (f"{API}/pages/0", f"{API}/pages/2", "/library/travel/versions/1/pages/1.jpg"):
        assert get(insider, address).status_code == 404


def test_a_lost_original_is_named_as_the_cause(insider, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "empty"
    assert "missing" in expect(409, get(insider, f"{API}/pages/1"))["detail"]
