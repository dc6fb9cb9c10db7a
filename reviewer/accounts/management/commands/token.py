from typing import Any

from django.core.management import BaseCommand, CommandParser

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.credentials import issue_token, revoke_tokens
from reviewer.accounts.people import person_named


class Command(BaseCommand):
    help = "Print a new API token for a person or an assistant."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--assistant", action="store_true", help="the name is an assistant's")
        parser.add_argument("--for", dest="purpose", default="", help="what it will be used for")
        parser.add_argument("--replace", action="store_true", help="revoke all earlier tokens")

    def handle(self, *, name: str, assistant: bool, replace: bool, **options: Any) -> None:
        holder = assistant_named(name) if assistant else person_named(name)
        if replace:
            revoke_tokens(actor=OPERATOR, holder=holder)
        self.stdout.write(issue_token(actor=OPERATOR, holder=holder, name=options["purpose"]))
