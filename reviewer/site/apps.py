import gc

from django.apps import AppConfig
from django.conf import settings


class SiteConfig(AppConfig):
    name = "reviewer.site"

    def ready(self) -> None:
        # A batch's rows all live until its end. Looking for garbage among them took a third of it.
        gc.set_threshold(200_000, 10, 10)
        if settings.REDIS_URL:
            import reviewer.site.celery  # noqa: F401 - slow to import, and only Redis needs it.
