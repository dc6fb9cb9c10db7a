from typing import Any

from django.core.management import BaseCommand, CommandParser

from evalset.cases import CaseFilter
from evalset.exporters.arguments import add_filters, chosen
from evalset.snapshots.differences import Diff
from evalset.snapshots.freezing import freeze
from evalset.snapshots.models import Snapshot
from evalset.snapshots.reading import access_snapshot
from reviewer.accounts.actors import OPERATOR


class Command(BaseCommand):
    help = "Freeze evaluation cases under a name, list the snapshots, or compare two."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        create = verbs.add_parser("create", help="freeze cases; the last line printed is the hash")
        create.add_argument("name")
        add_filters(create)
        verbs.add_parser("list", help="show each one's hash, time, size when frozen, and name")
        diff = verbs.add_parser("diff", help="list the cases added, removed and changed")
        diff.add_argument("old")
        diff.add_argument("new")

    def handle(self, *, verb: str, **options: Any) -> None:
        if verb == "create":
            wanted = chosen(CaseFilter, options)
            snapshot = freeze(actor=OPERATOR, name=options["name"], wanted=wanted)
            self.stdout.write(f"Froze {snapshot.size:,} cases as {snapshot.name}. Its hash:")
            self.stdout.write(snapshot.hash)
        elif verb == "list":
            for each in Snapshot.objects.order_by("pk"):
                self.stdout.write(f"{each.hash}  {each.at:%F %R} UTC {each.size:>9,}  {each.name}")
        else:
            self._compare(*(access_snapshot(OPERATOR, options[side]) for side in ("old", "new")))

    def _compare(self, old: Snapshot, new: Snapshot) -> None:
        diff = Diff(OPERATOR, old, new)
        for each in diff.differences():
            fields = ", ".join(field.name for field in each.fields)
            self.stdout.write(f"{each.change:<8}{each.case.id}  {fields}".rstrip())
        self.stdout.write(", ".join(f"{n:,} {change}" for change, n in diff.counts().items()) + ".")
