from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


def prepare_tables(**kwargs: Any) -> None:
    from reviewer.ledger import triggers
    from reviewer.ledger.models import Head

    Head.objects.get_or_create(pk=1)
    triggers.install()


class LedgerConfig(AppConfig):
    name = "reviewer.ledger"

    def ready(self) -> None:
        autodiscover_modules("audit")
        autodiscover_modules("purging")
        post_migrate.connect(prepare_tables, sender=self)
