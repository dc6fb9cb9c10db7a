import shutil

import pytest
from django.test import Client

from reviewer.accounts.caches import RedisCache
from reviewer.accounts.people import set_password
from tests import servers
from tests.accounts.test_sign_in import PASSWORD, save_password, sign_in
from tests.needs import need
from tests.site.installation import Installation

pytestmark = pytest.mark.django_db


def is_stopped(name, forwarded_for="", **origin):
    client = Client(headers={"X-Forwarded-For": forwarded_for}, **origin)
    return "Too many" in sign_in(client, name, "guess").text


def test_a_name_is_limited_from_every_address(reviewer):
    tries = [is_stopped("reviewer", REMOTE_ADDR=f"192.0.2.{number}") for number in range(6)]
    assert tries == [False] * 5 + [True]


def test_without_trusted_proxies_the_header_is_ignored():
    tries = [is_stopped(f"name {number}", f"192.0.2.{number}") for number in range(11)]
    assert tries == [False] * 10 + [True]


def test_behind_proxies_only_the_address_that_they_saw_counts(settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    tries = [is_stopped(f"name {n}", f"192.0.2.{n}, 198.51.100.1, 10.0.0.1") for n in range(11)]
    assert tries == [False] * 10 + [True]
    for header in ("198.51.100.2, 10.0.0.1", "10.0.0.1", "junk, junk"):
        assert not is_stopped("someone", header)


def test_guessing_the_old_password_is_limited(client, reviewer):
    set_password(actor=reviewer.actor, password=PASSWORD)
    sign_in(client, "reviewer")
    replies = [save_password(client, "nine loud candles", old_password="x") for _ in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]


def test_counts_are_kept_in_redis_and_in_the_folder_while_it_is_down(settings):
    need(shutil.which("redis-server"), "redis-server is not installed")
    with servers.redis() as url:
        settings.CACHES = {
            "default": {"BACKEND": "reviewer.accounts.caches.RedisCache", "LOCATION": url}
        }
        assert [is_stopped("ada") for _ in range(6)] == [False] * 5 + [True]
        assert RedisCache(url, {})._cache.get_client().keys("*login_failed*")
    assert [is_stopped("eve") for _ in range(6)] == [False] * 5 + [True]
    settings.CACHES = {
        "default": {
            "BACKEND": "reviewer.accounts.caches.FolderCache",
            "LOCATION": settings.DATA / "cache",
        }
    }
    assert is_stopped("eve")


def test_a_garbled_proxy_count_stops_the_start(tmp_path):
    claimdesk = Installation(tmp_path, CLAIMDESK_TRUSTED_PROXIES="yes")
    assert "CLAIMDESK_TRUSTED_PROXIES" in claimdesk.failure("user", "list")
