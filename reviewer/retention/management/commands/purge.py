import time
from typing import Any
from uuid import UUID

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db.models import Q
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.jobs.rounds import SWEEP_SECONDS
from reviewer.library.access import access_document, is_purged
from reviewer.retention import answers, documents, periods, requesters, tidying
from reviewer.retention.daily import finish_earlier_purges


class Command(BaseCommand):
    help = "Purge the answers that are past their retention period, or whatever is named."

    def add_arguments(self, parser: CommandParser) -> None:
        which = parser.add_mutually_exclusive_group()
        which.add_argument("--answer", type=UUID, metavar="ID", help="with its corrections")
        which.add_argument("--requester", metavar="ID", help="every answer to this person")
        which.add_argument("--document", metavar="KEY", help="one that is withdrawn")
        parser.add_argument("--reason", help="kept on record; needed with any of those")
        parser.add_argument("--dry-run", action="store_true", help="only say what would go")
        parser.add_argument(
            "--vacuum", action="store_true", help="then rewrite the database, holding up all else"
        )

    def handle(self, *, answer: UUID | None, document: str | None, **options: Any) -> None:
        reason, dry_run = options["reason"] or "", options["dry_run"]
        requester = options["requester"]
        is_request = (answer, requester, document) != (None, None, None)
        if is_request and not (reason or dry_run):
            raise CommandError("Say why with --reason. It stays on record.")
        if reason and not is_request:
            raise CommandError("--reason goes with --answer, --requester or --document.")
        self.verb = "Would purge" if dry_run else "Purged"
        if answer is not None:
            self._answer(answer, reason, dry_run=dry_run)
        elif requester is not None:
            self._requester(requester, reason, dry_run=dry_run)
        elif document is not None:
            self._document(document, reason, dry_run=dry_run)
        else:
            self._expired(dry_run=dry_run)
        if not dry_run:
            self._finish(vacuum=options["vacuum"])

    def _answer(self, answer_id: UUID, reason: str, *, dry_run: bool) -> None:
        if dry_run:
            ids = answers.answers_to_purge(OPERATOR, answer_id)
        else:
            ids = answers.purge_answer(actor=OPERATOR, answer_id=answer_id, reason=reason)
        lines = [f"{self.verb} answer {pk}." for pk in ids]
        self.stdout.write("\n".join(lines) or "It was purged before.")

    def _requester(self, requester: str, reason: str, *, dry_run: bool) -> None:
        if dry_run:
            tally = requesters.tally(OPERATOR, requester)
        else:
            tally = requesters.purge_requester(actor=OPERATOR, requester=requester, reason=reason)
        self.stdout.write(
            f"{self.verb} {tally.answers:,} answer{pluralize(tally.answers)}. "
            f"Kept by a legal hold: {tally.kept:,}."
        )

    def _document(self, key: str, reason: str, *, dry_run: bool) -> None:
        document = access_document(OPERATOR, key)
        if is_purged(document):
            self.stdout.write("It was purged before.")
            return
        reach = documents.reach_of(OPERATOR, document)
        if dry_run:
            documents.require_purgeable(OPERATOR, document)
        else:
            documents.purge_document(actor=OPERATOR, key=key, reason=reason)
        self.stdout.write(
            f"{self.verb} {key}. Versions: {reach.versions}. Answers quoting it: {reach.answers:,}."
        )

    def _expired(self, *, dry_run: bool) -> None:
        if not periods.with_a_period():
            self.stdout.write("No assistant has a retention period.")
        for assistant in periods.with_a_period():
            due = periods.forecast(OPERATOR, assistant, assistant.retention_days)
            count = due.to_purge if dry_run else 0
            with tqdm(total=due.to_purge, unit=" answers", delay=2, leave=False) as bar:
                for purged in [] if dry_run else periods.purge_expired(assistant):
                    count += purged
                    bar.update(purged)
            self.stdout.write(
                f"{assistant.name}: {self.verb.lower()} {count:,} of {due.answers:,} answers. "
                f"Kept by a legal hold: {due.held:,}."
            )

    def _finish(self, *, vacuum: bool) -> None:
        own = Q(name__startswith="reviewer.retention.")
        outbox.run_due(own)
        while Job.objects.filter(own, is_running=True).exists():  # A worker was quicker.
            time.sleep(SWEEP_SECONDS)
            outbox.run_due(own)
        finish_earlier_purges()
        if vacuum:
            tidying.rewrite_database()
        if not tidying.empty_log():
            self.stderr.write("The database's log is being read. It will be emptied after that.")
            tidying.tidy_soon(after=tidying.SETTLING)
        if Job.objects.filter(own).exclude(error="").exists():
            raise CommandError("Part of a purge failed, and will be tried again. See Admin, Jobs.")
