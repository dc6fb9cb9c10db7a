import gc
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created


def switch_off_jit(connection: Any, **kwargs: Any) -> None:
    """On large tables PostgreSQL would spend most of a second compiling a query of milliseconds."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")


class SiteConfig(AppConfig):
    name = "reviewer.site"

    def ready(self) -> None:
        # A batch's rows all live until its end. Looking for garbage among them took a third of it.
        gc.set_threshold(200_000, 10, 10)
        connection_created.connect(switch_off_jit)
        if settings.REDIS_URL:
            import reviewer.site.celery  # noqa: F401 - slow to import, and only Redis needs it.
