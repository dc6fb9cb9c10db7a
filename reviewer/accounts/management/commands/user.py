from argparse import BooleanOptionalAction
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.db import transaction

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.authenticators import reset_authenticator
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person, Role
from reviewer.accounts.people import add_person, change_person, person_named
from reviewer.accounts.sso.admission import disconnect


class Command(BaseCommand):
    help = "Add, change or list people, or print a new sign-in link."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        add = verbs.add_parser("add", help="add a person and print a one-time sign-in link")
        change = verbs.add_parser("set", help="replace a person's roles or groups")
        link = verbs.add_parser("link", help="print a new one-time sign-in link")
        verbs.add_parser("list", help="show everyone's roles and groups")
        for verb in (add, change, link):
            verb.add_argument("name")
        for verb in (add, change):
            verb.add_argument("--role", action="append", choices=Role.values, required=verb is add)
            verb.add_argument("--group", action="append")
        change.add_argument("--active", action=BooleanOptionalAction)
        change.add_argument("--reset-authenticator", action="store_true", help="for a lost phone")
        change.add_argument("--local", action="store_true", help="disconnect single sign-on")

    @transaction.atomic
    def handle(self, *, verb: str, name: str = "", **options: Any) -> None:
        if verb == "list":
            for person in Person.objects.order_by("username"):
                self.stdout.write(_summary(person))
            return
        roles, groups = options.get("role", ()), options.get("group")
        if verb == "add":
            person = add_person(actor=OPERATOR, name=name, roles=roles, groups=groups or ())
        else:
            person = person_named(name)
        if verb == "set":
            if options["local"]:
                disconnect(actor=OPERATOR, person=person)
            if options["reset_authenticator"]:
                reset_authenticator(actor=OPERATOR, person=person)
            person = change_person(
                actor=OPERATOR, person=person, roles=roles, groups=groups, active=options["active"]
            )
        self.stdout.write(_summary(person))
        if verb != "set":
            self.stdout.write("This link signs them in once, within three days:")
            self.stdout.write(issue_link(actor=OPERATOR, person=person))


def _summary(person: Person) -> str:
    roles = ", ".join(person.roles) if person.is_active else "deactivated"
    return f"{person.username}: {roles}. Groups: {', '.join(sorted(person.group_names))}."
