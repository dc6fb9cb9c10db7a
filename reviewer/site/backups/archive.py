"""A backup is a zip file that either database can read.

manifest.json    what it holds
tables/*.jsonl   a row to a line, as a list of values
files/           the stored files, by their names
secret-key       only if Claimdesk generated it
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Literal

from django.apps import apps
from django.db.models import Model
from django.utils.crypto import salted_hmac
from pydantic import BaseModel

from reviewer.accounts.models import Assistant, Person
from reviewer.site import schema
from spans.models import Document

Progress = Callable[[int], object]
Tables = dict[str, type[Model]]

MANIFEST, SECRET_KEY, FILES = "manifest.json", "secret-key", "files/"
# Each with the table and column that name its files. Pictures of pages can be made again.
FOLDERS = {
    "originals": ("spans_version", "sha256"),
    "staged": ("library_stagedfile", "id"),
    "imports": ("intake_import", "id"),
}


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal[1] = 1
    version: str
    made_at: datetime
    head: str
    migrations: tuple[schema.Migration, ...]
    tables: dict[str, Table]
    key_check: str
    needs_key: bool  # Authenticator apps and webhook secrets work with one key only.
    missing_originals: int = 0


def entry_of(table: str) -> str:
    return f"tables/{table}.jsonl"


def key_check() -> str:
    return salted_hmac("claimdesk.backup", "key", algorithm="sha256").hexdigest()


def own_apps() -> set[str]:
    """Django's tables hold only sessions, and what migrations put there."""
    ours = ("spans", "reviewer.", "evalset")
    return {app.label for app in apps.get_app_configs() if app.name.startswith(ours)}


def is_in_use() -> bool:
    return any(model.objects.exists() for model in (Person, Assistant, Document))


@cache
def tables_after(migrations: tuple[schema.Migration, ...]) -> Tables:
    """As they were then, which need not be as this version has them."""
    state, labels = schema.migrations().project_state(list(migrations)), own_apps()
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.app_label in labels}


def files_named(tables: Tables, folder: str) -> set[str]:
    """Those that the rows refer to, without folder or suffix."""
    table, column = FOLDERS[folder]
    names = tables[table]._default_manager.values_list(column, flat=True) if table in tables else []
    return {str(name) for name in names if name}
