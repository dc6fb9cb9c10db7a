import re
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from reviewer.ledger.models import Event
from reviewer.ledger.verification import Altered, verify


class Command(BaseCommand):
    help = "Check that no record, file or status was altered, and print the ledger's head."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--head", metavar="HASH", help="a head printed by an earlier run")

    def handle(self, *, head: str | None, **options: Any) -> None:
        earlier_head = None if head is None else head.strip().lower()
        if earlier_head is not None and not re.fullmatch("[0-9a-f]{64}", earlier_head):
            raise CommandError("--head takes the 64 letters and digits that `verify` printed.")
        with tqdm(total=Event.objects.count(), unit=" events", delay=2, leave=False) as bar:
            try:
                current = verify(earlier_head=earlier_head, progress=bar.update)
            except Altered as fault:
                raise CommandError(fault) from None
        self.stdout.write(f"Nothing was altered in {current.number:,} events. The head is:")
        self.stdout.write(current.hash)
