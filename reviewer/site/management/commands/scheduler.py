from typing import Any

from django.core.management import BaseCommand

from reviewer.site.management.commands.worker import require_redis


class Command(BaseCommand):
    help = "Start periodic jobs and retries, for workers that run with --no-schedule."

    def handle(self, **options: Any) -> None:
        require_redis()
        from reviewer.jobs import processes

        processes.schedule()
