from django.apps import AppConfig
from django.conf import settings


class SiteConfig(AppConfig):
    name = "reviewer.site"

    def ready(self) -> None:
        if settings.REDIS_URL:
            import reviewer.site.celery  # noqa: F401 - slow to import, and only Redis needs it.
