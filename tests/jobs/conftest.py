from datetime import timedelta

import pytest
from django.utils import timezone

from tests.jobs import work


@pytest.fixture(autouse=True)
def _nothing_done_yet():
    work.done.clear()


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(duration=timedelta(hours=1)):
        later = timezone.now() + duration
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_the_clock
