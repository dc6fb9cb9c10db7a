from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Run the Celery worker and its schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=2, help="urgent jobs at a time, and as many others"
        )
        # Reviewers come first. Not by more, since a job that holds a lock must get to release it.
        parser.add_argument(
            "--nice",
            type=int,
            choices=range(10),
            metavar="0-9",
            default=4,
            help="how far urgent jobs yield the processor; the others yield twice as far",
        )
        parser.add_argument(
            "--no-schedule", action="store_true", help="leave that to `claimdesk scheduler`"
        )

    def handle(self, *, concurrency: int, nice: int, no_schedule: bool, **options: Any) -> None:
        require_redis()
        if concurrency < 1:
            raise CommandError("--concurrency must be at least 1.")
        from reviewer.jobs import processes

        processes.work(concurrency=concurrency, niceness=nice, with_schedule=not no_schedule)


def require_redis() -> None:
    if not settings.REDIS_URL:
        raise CommandError("Set REDIS_URL. Without Redis, `claimdesk serve` runs the jobs.")
