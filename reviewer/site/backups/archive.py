"""A backup is a zip file that either database can read.

manifest.json    what it holds
tables/*.jsonl   a row to a line, as a list of values
files/           the stored files, by their names
secret-key       only if Claimdesk generated it
"""

from datetime import datetime
from typing import Any, Literal

from django.apps import apps
from django.db.models import Model
from django.utils.crypto import salted_hmac
from pydantic import BaseModel

MANIFEST, SECRET_KEY, FILES = "manifest.json", "secret-key", "files/"
# Pictures of pages are made again when they are needed.
FOLDERS = ("originals", "staged", "imports")


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    version: str
    made_at: datetime
    head: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    key_check: str
    needs_key: bool  # Authenticator apps and webhook secrets work with one key only.


def entry_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def key_check() -> str:
    return salted_hmac("claimdesk.backup", "key", algorithm="sha256").hexdigest()


def own_apps() -> set[str]:
    """Django's tables hold only sessions, and what migrations put there."""
    ours = ("spans", "reviewer.", "evalset")
    return {app.label for app in apps.get_app_configs() if app.name.startswith(ours)}


def tables_in(registry: Any) -> dict[str, type[Model]]:
    models, labels = registry.get_models(include_auto_created=True), own_apps()
    return {model._meta.db_table: model for model in models if model._meta.app_label in labels}
