import pytest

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
    first, second, _ = sent["claims"]
    reviewer.reject(first)
    expect(201, reviewer.post(f"/decisions/{reviewer.decide(second)['id']}/undo"))
    return sent
