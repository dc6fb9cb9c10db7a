from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from reviewer.jobs import outbox


class Command(BaseCommand):
    help = "Run the Celery worker and its schedule."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, help="jobs at a time")

    def handle(self, *, concurrency: int, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without Redis, `claimdesk serve` runs the jobs.")
        from reviewer.site.celery import app

        outbox.resume()
        connection.close()  # The worker forks, and a connection cannot be shared.
        app.worker_main(["worker", "--beat", f"--concurrency={concurrency}", "--loglevel=WARNING"])
