from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


def overwrite_what_is_deleted(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Always, since any write may move text that is purged later. Builds differ in the default."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA secure_delete = ON")


class RetentionConfig(AppConfig):
    name = "reviewer.retention"

    def ready(self) -> None:
        from reviewer.retention.records import describe_events
        from reviewer.review.auditing.subjects import describers

        describers.add(describe_events)
        connection_created.connect(overwrite_what_is_deleted)
