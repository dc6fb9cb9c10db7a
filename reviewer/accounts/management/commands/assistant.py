from argparse import BooleanOptionalAction
from typing import Any

from django.core.management import BaseCommand, CommandParser

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import add_assistant, assistant_named, change_assistant
from reviewer.accounts.credentials import issue_token
from reviewer.accounts.models import Assistant, Declines, Mode, Person, Risk

SETTINGS = (
    "groups",
    "user_groups",
    "mode",
    "risk",
    "sample_percent",
    "review_hours",
    "lifetime_days",
    "open_to_asking",
    "declines",
)


class Command(BaseCommand):
    help = "Add, change or list assistants."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        add = verbs.add_parser("add", help="add an assistant and print its token")
        add.add_argument("--reviewers", required=True, metavar="GROUP", help="who reviews it")
        change = verbs.add_parser("set", help="replace the settings that are given")
        verbs.add_parser("list", help="show each assistant's settings")
        for verb in (add, change):
            verb.add_argument("name")
            verb.add_argument(
                "--group", action="append", dest="groups", help="a group it may cite from"
            )
            verb.add_argument(
                "--user-group", action="append", dest="user_groups", help="one all its users have"
            )
            verb.add_argument("--mode", choices=Mode.values)
            verb.add_argument("--risk", choices=Risk.values)
            verb.add_argument(
                "--sample-percent",
                type=int,
                metavar="N",
                help="of low-risk and declined answers, to review",
            )
            verb.add_argument("--review-hours", type=int, metavar="N", help="until a review is due")
            verb.add_argument(
                "--lifetime-days", type=int, metavar="N", help="until an answer is retired"
            )
            verb.add_argument(
                "--open-to-asking", action=BooleanOptionalAction, help="by people, on the Ask page"
            )
            verb.add_argument("--declines", choices=Declines.values, help="how readily, when asked")

    def handle(self, *, verb: str, name: str = "", **options: Any) -> None:
        if verb == "list":
            for assistant in Assistant.objects.order_by("name"):
                self.stdout.write(_summary(assistant))
            return
        given = {setting: options[setting] for setting in SETTINGS if options[setting] is not None}
        if verb == "set":
            assistant = change_assistant(actor=OPERATOR, assistant=assistant_named(name), **given)
            self.stdout.write(_summary(assistant))
            return
        assistant = add_assistant(
            actor=OPERATOR, name=name, reviewers=options["reviewers"], **given
        )
        self.stdout.write(_summary(assistant))
        self.stdout.write("Its token is shown only this once:")
        self.stdout.write(issue_token(actor=OPERATOR, holder=assistant))


def _summary(assistant: Assistant) -> str:
    members = Person.objects.filter(groups=assistant.reviewers_id, is_active=True)
    warning = "" if members.exists() else ", which has nobody in it"
    asking = f" People may ask it, and it {assistant.declines} declines."
    return (
        f"{assistant.name}: {assistant.mode} mode, {assistant.risk} risk, "
        f"reviewed by {assistant.reviewers_id}{warning}. "
        f"It may cite from: {', '.join(sorted(assistant.group_names))}. "
        f"All its users may read: {', '.join(sorted(assistant.user_group_names))}."
        f"{asking if assistant.open_to_asking else ''}"
    )
