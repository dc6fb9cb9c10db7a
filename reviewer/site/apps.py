import gc
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.contrib.contenttypes.management import create_contenttypes
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

# On large tables PostgreSQL's defaults spend most of a second compiling a query of milliseconds,
# and scan where an index is far quicker on any disk but a spinning one. An operator's values stand.
_PLANNING = """
    SELECT set_config(name, value, false)
    FROM (VALUES ('jit', 'off'), ('random_page_cost', '1.1')) AS ours (name, value)
    JOIN pg_settings USING (name) WHERE source = 'default'
"""


def tune_planner(connection: Any, **kwargs: Any) -> None:
    if connection.vendor == "postgresql":
        connection.connection.execute(_PLANNING)


class SiteConfig(AppConfig):
    name = "reviewer.site"

    def ready(self) -> None:
        # A batch's rows all live until its end. Looking for garbage among them took a third of it.
        gc.set_threshold(200_000, 10, 10)
        connection_created.connect(tune_planner)
        # Roles say who may do what. Nothing reads the rows that Django would add for each model.
        post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
        post_migrate.disconnect(create_contenttypes)
        if settings.REDIS_URL:
            import reviewer.site.celery  # noqa: F401 - slow to import, and only Redis needs it.
