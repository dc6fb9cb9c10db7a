"""Growing an installation to a number of claims, through the product's own actions.

The shortcuts, none of which `verify` can tell from the long way:

- While filling, commits do not wait for the disk, and PostgreSQL does not check foreign keys.
- The clock is set back. Each size runs through the past year again, so the ledger's times do too.
- Decisions are inserted for many answers at once, with one `restate` and no leases.
- So are first versions of documents, and search's term counts are made once, at the end.
- Answers are submitted up to 500 at a time.
- Jobs are dropped, apart from following revisions. So the support checker has seen only one
  answer in a hundred, and those that are about to be reviewed.
"""

import gc
import multiprocessing
import os
import time
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from unittest.mock import patch

from django.db import connection, connections
from django.utils import timezone

from evalset.cases import CaseFilter, rejections
from evalset.catalogue import updating
from evalset.snapshots.freezing import freeze
from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import add_assistant, assistant_named
from reviewer.accounts.models import Assistant, Role
from reviewer.accounts.people import add_person, find_person
from reviewer.answers.models import AnswerState, Claim
from reviewer.answers.status import Status
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from reviewer.jobs.models import Job
from reviewer.library.actions import readership_of
from reviewer.review.assessing import assess_answers
from reviewer.review.models import Reason
from reviewer.telemetry import following
from spans.models import Document, Readership
from tests.benchmarks.scale import material, past_reviews, shelving
from tests.benchmarks.timing import settle

YEAR = timedelta(days=365)
SHELF = 100  # Documents to a transaction.
LARGEST_LOT, FEWEST_LOTS = 500, 20  # A lot is the answers that one assistant sends at one moment.
REVIEWED, CHECKED, MOST_SIGNED = 0.56, 0.01, 300  # So that half of all claims are decided.
REVIEWERS = [f"reviewer-{number}" for number in range(8)]
ASSISTANTS = {
    "helpdesk": {"open_to_asking": True},
    "benefits": {},
    "contracts": {"review_hours": 48},
    "lookup": {"risk": "low"},
}
SENDERS = ["helpdesk", "benefits", "helpdesk", "contracts", "helpdesk"] * 2
SENDERS[-1] = "lookup"


def fill(claims, *, processes=1):
    """Adds what is missing, so it can go on from a smaller size."""
    if not Assistant.objects.exists():
        _add_staff()
    documents = max(claims // material.CLAIMS_TO_A_DOCUMENT, Document.objects.count())
    with _step("Documents"), _clock_at(timezone.now() - 2 * YEAR):
        present = set(Document.objects.values_list("key", flat=True))
        missing = [n for n in range(documents) if material.key_of(n) not in present]
        for groups in {tuple(material.groups_of(number)) for number in missing}:
            readership_of(groups)  # Now, or two processes that both make one would wait.
        shelves = [missing[at : at + SHELF] for at in range(0, len(missing), SHELF)]
        _share(shelving.add_documents, shelves, processes)
    with _step("Answers and decisions"):
        answers = max(0, claims - Claim.objects.count()) / material.CLAIMS_EACH / 0.98
        lots = max(FEWEST_LOTS, round(answers / LARGEST_LOT)) if answers else 0
        add_lot = partial(_add_lot, documents=documents, lots=lots, answers=answers)
        _share(add_lot, range(lots), processes)
    with _step("Revisions and sign-offs"):
        _share(shelving.revise, list(filter(material.is_revised, range(documents))), processes)
        waiting = AnswerState.objects.filter(status=Status.AWAITING_SIGNOFF).order_by("pk")
        ids = list(waiting.values_list("pk", flat=True)[: 2 * MOST_SIGNED])
        _share(partial(past_reviews.sign, find_person("lead")), ids[::2], processes)
    with _step("A snapshot, and term counts"):
        lead, some = find_person("lead"), CaseFilter(reason=Reason.OTHER)
        if rejections(lead, some).exists():
            freeze(actor=lead, name=f"at-{claims}", wanted=some)
        readerships = list(Readership.objects.values_list("pk", flat=True))
        _share(shelving.count_terms, readerships, processes)
    Job.objects.all().delete()


def catch_up():
    """Brings up to date whatever a worker would have: call here what follows the ledger."""
    with _step("Vacuum and analyse"):
        settle()
    with _step("Catching up"):
        following.catch_up()
        updating.catch_up()
        settle()


def _add_staff():
    everywhere = material.ALL_GROUPS
    add_person(actor=OPERATOR, name="lead", roles=Role.values, groups=everywhere)
    for name in REVIEWERS:
        add_person(actor=OPERATOR, name=name, roles=["reviewer"], groups=everywhere)
    one_team = ["compliance", material.TEAMS[material.OF_THE_SMALL_TEAM]]
    add_person(actor=OPERATOR, name="narrow", roles=["reviewer"], groups=one_team)
    for name, terms in ASSISTANTS.items():
        groups = {"groups": everywhere, "user_groups": everywhere}
        add_assistant(actor=OPERATOR, name=name, reviewers="compliance", **groups, **terms)


def _add_lot(lot, *, documents, lots, answers):
    writer = material.Answers(documents, seed=f"{answers} {lot}")
    count = round(answers * (lot + 1) / lots) - round(answers * lot / lots)
    batch = [AnswerIn(**each) for each in writer.past(count, month=12 * lot // lots)]
    sender, luck = assistant_named(SENDERS[lot % len(SENDERS)]), writer.random
    sent_at = timezone.now() - YEAR * (1 - lot / lots) - timedelta(days=1)
    with _clock_at(sent_at):
        receipts = submit_answers(actor=sender, assistant=sender, batch=batch)
        ids = [each.answer.id for each in receipts]
        assess_answers(answer_ids=" ".join(pk.hex for pk in ids if luck.random() < CHECKED))
    with _clock_at(sent_at + timedelta(hours=luck.uniform(1, 24))):
        first, second = map(find_person, luck.sample(REVIEWERS, 2))
        chosen = [each.answer for each in receipts if luck.random() < REVIEWED]
        past_reviews.review(first, [each.id for each in chosen], luck)
        past_reviews.review(second, [each.id for each in chosen if each.risk == "high"], luck)


def _clock_at(moment):
    return patch("django.utils.timezone.now", lambda: moment)


def _share(work, items, processes):
    if processes == 1:
        for item in items:
            work(item)
        return
    connections.close_all()  # A connection cannot cross a fork.
    with multiprocessing.get_context("fork").Pool(processes, _cut_corners) as pool:
        list(pool.imap_unordered(work, items))
        pool.close()
        pool.join()


def _cut_corners():
    """For this process's connection only, so none of it is left when measuring begins."""
    gc.freeze()
    gc.set_threshold(50_000)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET synchronous_commit = off; SET session_replication_role = replica")
        else:
            cursor.execute("PRAGMA synchronous = OFF")


@contextmanager
def _step(name):
    began, before = time.perf_counter(), os.times()
    yield
    cpu = sum(os.times()[:4]) - sum(before[:4])
    print(f"  {name}: {time.perf_counter() - began:.1f} s, with {cpu:.1f} s of Python's CPU")
