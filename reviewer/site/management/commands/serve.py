from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.people import has_admin
from reviewer.site.server import serve


class Command(BaseCommand):
    help = "Serve Claimdesk."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        serve(host=host, port=port, announce=self.announce)

    def announce(self) -> None:
        self.stdout.write(
            f"Claimdesk is at {settings.PUBLIC_URL}, with its data in {settings.DATA}"
        )
        if not has_admin():
            self.stdout.write("Open this one-time link to create the first admin:")
            self.stdout.write(issue_link(actor=OPERATOR, person=None))
