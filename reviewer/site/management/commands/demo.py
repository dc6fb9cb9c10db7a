import gc
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.credentials import issue_link, issue_token
from reviewer.accounts.models import Person
from reviewer.accounts.people import person_named
from reviewer.site import demo
from reviewer.site.server import serve


class Command(BaseCommand):
    help = "Serve an invented company's workspace, from a data folder of its own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, port: int, **options: Any) -> None:
        if not Person.objects.exists():
            gc.disable()  # It would take a tenth of the time, and find little to free.
            demo.fill_workspace()
            gc.enable()
        serve(host="127.0.0.1", port=port, announce=self.announce)

    def announce(self) -> None:
        self.stdout.write(f"The demo's data is invented. To start afresh, delete {settings.DATA}")
        self.stdout.write("\nEach link signs you in once:")
        for name in demo.PEOPLE:
            self.stdout.write(
                f"  {name:<16}{issue_link(actor=OPERATOR, person=person_named(name))}"
            )
        token = issue_token(actor=OPERATOR, holder=assistant_named(demo.HELPDESK))
        self.stdout.write(f"\nTo send answers as {demo.HELPDESK}:\n  export TOKEN={token}")
