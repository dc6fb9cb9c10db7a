from hashlib import sha256

from evalset.cases import CaseFilter
from evalset.snapshots.freezing import freeze
from evalset.snapshots.reading import frozen_cases
from reviewer.ledger.verification import verify
from tests.workspace import claim


def test_the_hash_is_of_the_export_and_the_ledger_covers_every_case(helpdesk, lead, monkeypatch):
    monkeypatch.setattr("evalset.snapshots.freezing.BATCH", 2)
    ids = [lead.reject(each)["id"] for each in helpdesk.submit(*[claim("Café\r.")] * 5)["claims"]]
    snapshot = freeze(actor=lead.actor, name="v1", wanted=CaseFilter())
    assert snapshot.hash == sha256(lead.get("/cases/export").getvalue()).hexdigest()
    assert [str(case.id) for case in frozen_cases(lead.actor, snapshot)] == ids
    verify()
