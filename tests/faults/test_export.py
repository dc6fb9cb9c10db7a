from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.answers.helpers import exported, first
from tests.workspace import claim


def test_awkward_text_round_trips_unchanged_on_one_line(helpdesk, lead):
    awkward = 'He said "no", then\r\nleft\\\u2028for\x85good 🛫.'
    lead.reject(first(helpdesk.submit(claim(awkward))), correction="=1+1")
    (case,) = exported(lead)
    assert (case["claim"], case["correction"]) == (awkward, "=1+1")


def test_an_export_holds_one_batch_at_a_time_however_many_cases(helpdesk, lead, monkeypatch):
    monkeypatch.setattr("evalset.cases.BATCH", 2)
    rejections = [lead.reject(each)["id"] for each in helpdesk.submit(*[claim()] * 7)["claims"]]
    stream = iter(lead.get("/cases/export").streaming_content)
    reads_the_database = []
    for rejection in rejections:
        with CaptureQueriesContext(connection) as queries:
            assert rejection in next(stream).decode()
        reads_the_database.append(bool(queries))
    assert reads_the_database == [True, False, True, False, True, False, True]
    assert list(stream) == []
