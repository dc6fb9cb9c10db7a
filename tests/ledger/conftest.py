import pytest

from reviewer.accounts.actors import OPERATOR
from reviewer.library.lifecycle import void_version
from reviewer.site.demo import SAMPLE
from tests import workspace
from tests.workspace import claim, expect


@pytest.fixture(autouse=True)
def _files_of_its_own(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


@pytest.fixture
def history(helpdesk, reviewer):
    """Puts a row in every table of facts."""
    sent = helpdesk.submit(
        claim(),
        claim("Lunch is free.", {"source": "1"}),
        claim("Fares below $500 need no approval."),
        sources=[{"id": "1", "text": "Lunch is served at noon."}],
    )
    workspace.document("mistake", (SAMPLE / "travel.pdf").read_bytes(), suffix=".pdf")
    void_version(actor=OPERATOR, key="mistake", number=1, reason="The wrong file.")
    first, second, _ = sent["claims"]
    reviewer.reject(first)
    expect(201, reviewer.post(f"/decisions/{reviewer.decide(second)['id']}/undo"))
    return sent
