from datetime import timedelta

import pytest
from django.utils import timezone

from tests.jobs import work
from tests.jobs.receiver import receiving


@pytest.fixture(autouse=True)
def _nothing_done_yet():
    work.done.clear()


@pytest.fixture
def wait(monkeypatch):
    def move_the_clock(duration=timedelta(hours=1)):
        later = timezone.now() + duration
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_the_clock


@pytest.fixture
def receiver(settings):
    settings.WEBHOOK_PRIVATE_HOSTS = ["127.0.0.1"]
    with receiving() as receiver:
        yield receiver
