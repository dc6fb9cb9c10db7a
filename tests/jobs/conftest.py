import pytest

from tests.jobs import work


@pytest.fixture(autouse=True)
def _nothing_done_yet():
    work.done.clear()
