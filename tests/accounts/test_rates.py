"""The limit on a token's requests a minute."""

import shutil
import socket
import time
from types import SimpleNamespace

import pytest
from django.test import Client

from reviewer.accounts import rates
from reviewer.accounts.caches import RedisCache
from reviewer.refusals import TooOften
from tests import servers
from tests.needs import need
from tests.workspace import Caller, expect


@pytest.fixture(autouse=True)
def clock(settings, monkeypatch):
    settings.TOKEN_RATE = 3
    clock = SimpleNamespace(now=6037.5, time=lambda: clock.now, sleep=lambda _: time.sleep(0.01))
    monkeypatch.setattr(rates, "time", clock)
    monkeypatch.setattr(rates, "requests", rates.Tally())
    return clock


def allowed(tally, token="a", times=5):
    for made in range(times):
        try:
            tally.count(token)
        except TooOften:
            return made
    return times


def test_a_token_past_its_rate_is_told_when_to_come_back(reviewer, clock):
    assert [reviewer.get("/me").status_code for _ in range(3)] == [200] * 3
    refused = reviewer.get("/me")
    assert "3 requests a minute" in expect(429, refused)["detail"]
    assert (refused["Content-Type"], refused["Retry-After"]) == ("application/problem+json", "23")

    assert Caller(reviewer.actor).get("/me").status_code == 200
    assert reviewer.pages.get("/library/").status_code == 200
    clock.now += 23
    assert reviewer.get("/me").status_code == 200


def test_a_refused_request_does_nothing_but_look_up_its_token(helpdesk, django_assert_num_queries):
    for _ in range(3):
        helpdesk.submit()
    with django_assert_num_queries(1):
        assert helpdesk.send().status_code == 429


def test_a_wrong_token_is_not_counted(db):
    guesser = Client(headers={"Authorization": "Bearer wrong"})
    assert {guesser.get("/api/v1/me").status_code for _ in range(5)} == {401}


def test_processes_add_up_their_counts_in_redis(settings, clock):
    need(shutil.which("redis-server"), "No Redis")
    first, second, third = rates.Tally(), rates.Tally(), rates.Tally()
    with servers.redis() as url:
        cache = RedisCache(url, {})
        for tally in (first, second):
            tally.count("a")
            tally.share(cache)
        assert (allowed(second), allowed(second, "b")) == (1, 3)

        settings.REDIS_URL, settings.TOKEN_RATE = url, 10**6
        settings.CACHES = {
            "default": {"BACKEND": "reviewer.accounts.caches.RedisCache", "LOCATION": url}
        }
        cache.add_up("requests:100", {"c": 10**6}, timeout=60)
        servers.wait_until(lambda: not allowed(third, "c", 1), 10)  # Its thread hears of them.
        clock.now += 60
        assert allowed(third, "c") == 5


def test_each_process_counts_alone_while_redis_is_stuck_or_down():
    tally = rates.Tally()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        cache = RedisCache(f"redis://127.0.0.1:{silent.getsockname()[1]}/0", {})
        tally.count("a")
        tally.share(cache)
    tally.count("a")
    tally.share(cache)
    assert allowed(tally) == 1
