import os
import tracemalloc
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalset.exporters import EXPORTERS
from spans.facts import new_id
from tests import workspace
from tests.answers.helpers import REVISED, exported, first, undo
from tests.evalset.exports import case, csv_rows, xlsx_rows
from tests.workspace import FARE_RULE, claim, expect, quoting


def test_awkward_text_round_trips_and_a_formula_stays_text(helpdesk, lead):
    awkward = 'He said "no", then\r\nleft\\\u2028for\x85good 🛫.'
    lead.reject(first(helpdesk.submit(claim(awkward))), correction="=1+1")
    (line,) = exported(lead)
    assert (line["claim"], line["correction"]) == (awkward, "=1+1")
    (row,) = csv_rows(lead.get("/cases/export", format="csv").getvalue())
    assert (row["claim"], row["correction"]) == (awkward, "'=1+1")
    (row,) = xlsx_rows(lead.get("/cases/export", format="xlsx").getvalue())
    assert (row["claim"], row["correction"]) == (awkward, "=1+1")


def test_an_export_holds_one_batch_at_a_time_however_many_cases(helpdesk, lead, monkeypatch):
    monkeypatch.setattr("evalset.standing.BATCH", 2)
    monkeypatch.setattr("evalset.exporters.exporting.CHUNK", 1)
    rejections = [lead.reject(each)["id"] for each in helpdesk.submit(*[claim()] * 7)["claims"]]
    stream = iter(lead.get("/cases/export").streaming_content)
    reads_the_database = []
    for rejection in rejections:
        with CaptureQueriesContext(connection) as queries:
            assert rejection in next(stream).decode()
        reads_the_database.append(bool(queries))
    assert reads_the_database == [True, False, True, False, True, False, True]
    assert b"".join(stream) == b""


@pytest.mark.parametrize("name", EXPORTERS)
def test_every_format_is_written_in_flat_memory(name):
    count, model = 50_000 if os.environ.get("CLAIMDESK_TEST_LARGE_EXPORTS") else 500, case()
    cases = (replace(model, id=new_id(), question=os.urandom(2000).hex()) for _ in range(count))
    tracemalloc.start()
    try:
        size = sum(map(len, EXPORTERS[name].write(cases)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 600_000 < size


def test_a_snapshot_has_the_same_bytes_after_undo_revision_and_amendment(helpdesk, lead):
    def files():
        return [lead.get("/cases/export", snapshot="v1", format=f).getvalue() for f in EXPORTERS]

    undone, amended, _ = map(lead.reject, helpdesk.submit(*[claim()] * 3)["claims"])
    expect(201, lead.post("/snapshots", {"name": "v1"}))
    before = files()
    assert before[0].count(FARE_RULE.encode()) == 6

    expect(201, undo(lead, undone))
    workspace.document("travel", REVISED)
    seen = expect(200, lead.get(f"/cases/{amended['id']}"))["seen"]
    expect(
        201, lead.post(f"/cases/{amended['id']}/amendments", {"seen": seen, "correction": "No."})
    )
    lead.reject(first(helpdesk.submit(claim("Fly.", quoting("below $300")))))
    assert files() == before

    since = expect(200, lead.get("/snapshots/v1"))["since"]
    assert since == {"retracted": 1, "stale": 1, "amended": 1}
    said = lead.pages.get("/snapshots/v1/drift/").text
    assert all(each in said for each in ("1 retracted", "1 gone stale", "1 confirmed or rewritten"))
