from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


def prepare_tables(**kwargs: Any) -> None:
    from spans import fulltext
    from spans.models import EVERYONE, Group

    Group.objects.get_or_create(name=EVERYONE)
    fulltext.install_index()


class SpansConfig(AppConfig):
    name = "spans"

    def ready(self) -> None:
        post_migrate.connect(prepare_tables, sender=self)
