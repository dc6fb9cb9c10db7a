"""Reading the environment for the settings. Empty means unset, and a malformed value is refused."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured

SQLITE = "django.db.backends.sqlite3"
SQLITE_OPTIONS = {
    # Writers queue for the lock up front, where waiting is possible, instead of failing later.
    "transaction_mode": "IMMEDIATE",
    "timeout": 60,
    "cached_statements": 1024,  # A few pages run through the default 128.
    # Without recursive triggers, INSERT OR REPLACE slips past those that protect the facts.
    "init_command": (
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON"
    ),
}


def text(name: str) -> str:
    # Not `environ.Env`, which takes a secret that begins with $ for another variable's name.
    return os.environ.get(name, "")


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def starting_with(prefix: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(prefix) and value}


def public_url() -> str:
    url = text("CLAIMDESK_URL").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path):
        raise ImproperlyConfigured("CLAIMDESK_URL must look like https://claimdesk.example.com")
    return url


def time_zone() -> str:
    try:
        return ZoneInfo(text("CLAIMDESK_TIME_ZONE") or "UTC").key
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured("CLAIMDESK_TIME_ZONE must look like Europe/Paris") from None


def database(data_folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://")
    embedded = {"ENGINE": SQLITE, "NAME": data_folder / "claimdesk.sqlite3"}
    chosen: dict[str, Any] = environ.Env.db_url_config(url) if url else embedded
    if chosen.get("ENGINE") == SQLITE:
        return chosen | {"CONN_MAX_AGE": None, "OPTIONS": SQLITE_OPTIONS}
    options = {
        "connect_timeout": 5,  # psycopg would wait 130 seconds.
        "prepare_threshold": 2,  # See `spans.cursors`.
    } | chosen.get("OPTIONS", {})
    return chosen | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def file_storage() -> dict[str, Any]:
    if not starting_with("CLAIMDESK_S3_"):
        return {"BACKEND": "reviewer.site.storage.folder.FolderStorage"}
    # Without keys, boto3 would look for someone else's, and at last ask the metadata address.
    for name in ("CLAIMDESK_S3_BUCKET", "CLAIMDESK_S3_ACCESS_KEY", "CLAIMDESK_S3_SECRET_KEY"):
        if not text(name):
            raise ImproperlyConfigured(f"To keep files in a bucket, also set {name}")
    bucket, _, folder = text("CLAIMDESK_S3_BUCKET").partition("/")
    if not re.fullmatch(r"[\w.-]+", bucket):
        raise ImproperlyConfigured("CLAIMDESK_S3_BUCKET must look like NAME or NAME/FOLDER")
    endpoint = text("CLAIMDESK_S3_ENDPOINT")
    if endpoint and not endpoint.startswith(("http://", "https://")):
        raise ImproperlyConfigured("CLAIMDESK_S3_ENDPOINT must look like https://s3.example.com")
    if not find_spec("storages"):
        raise ImproperlyConfigured('A bucket needs the s3 extra: pip install ".[s3]"')
    options = {
        "bucket_name": bucket,
        "location": folder.strip("/"),
        "endpoint_url": endpoint or None,
        "region_name": text("CLAIMDESK_S3_REGION") or "us-east-1",
        "access_key": text("CLAIMDESK_S3_ACCESS_KEY"),
        "secret_key": text("CLAIMDESK_S3_SECRET_KEY"),
        "session_profile": None,
    }
    return {"BACKEND": "reviewer.site.storage.bucket.BucketStorage", "OPTIONS": options}


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://")
    return url


def trusted_proxies() -> int:
    count = text("CLAIMDESK_TRUSTED_PROXIES") or "0"
    if not re.fullmatch("[0-9]", count):
        raise ImproperlyConfigured("CLAIMDESK_TRUSTED_PROXIES must be a number from 0 to 9")
    return int(count)


def metrics_token() -> str:
    token = text("CLAIMDESK_METRICS_TOKEN")
    if token and not re.fullmatch("[!-~]{16,}", token):
        raise ImproperlyConfigured(
            "CLAIMDESK_METRICS_TOKEN must be 16 or more ASCII characters, without spaces"
        )
    return token


def log_format() -> str:
    chosen = text("CLAIMDESK_LOG_FORMAT") or "text"
    if chosen not in ("json", "text"):
        raise ImproperlyConfigured("CLAIMDESK_LOG_FORMAT must be json or text")
    return chosen


def prefer_json_logs() -> None:
    """For a process that nobody watches in a terminal. Call it before the settings load."""
    os.environ["CLAIMDESK_LOG_FORMAT"] = text("CLAIMDESK_LOG_FORMAT") or "json"


def llm_timeout() -> int:
    seconds = text("CLAIMDESK_LLM_TIMEOUT") or "60"
    if not re.fullmatch("[1-9][0-9]{0,3}", seconds):
        raise ImproperlyConfigured("CLAIMDESK_LLM_TIMEOUT must be whole seconds, from 1 to 9999")
    return int(seconds)


def token_rate() -> int:
    requests = text("CLAIMDESK_TOKEN_RATE") or "60000"
    if not re.fullmatch("[1-9][0-9]{0,8}", requests):
        raise ImproperlyConfigured("CLAIMDESK_TOKEN_RATE must be requests a minute, such as 6000")
    return int(requests)
