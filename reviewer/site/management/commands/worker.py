from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Run the Celery worker and its schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=2, help="urgent jobs at a time, and as many others"
        )
        parser.add_argument(
            "--no-schedule", action="store_true", help="leave that to `claimdesk scheduler`"
        )

    def handle(self, *, concurrency: int, no_schedule: bool, **options: Any) -> None:
        require_redis()
        if concurrency < 1:
            raise CommandError("--concurrency must be at least 1.")
        from reviewer.jobs import processes

        processes.work(concurrency=concurrency, with_schedule=not no_schedule)


def require_redis() -> None:
    if not settings.REDIS_URL:
        raise CommandError("Set REDIS_URL. Without Redis, `claimdesk serve` runs the jobs.")
