"""Working through a revision of a long document that 10,000 approved claims cite.

With CLAIMDESK_CORPUS it is a real revision of a PDF, and without it an invented one.
"""

import os
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random

from django.db import connection, transaction
from django.db.models import Q

from reviewer.accounts.actors import OPERATOR
from reviewer.answers.models import Answer, ClaimState
from reviewer.intake.importing import import_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.jobs import outbox
from reviewer.jobs.webhooks.delivery import deliver
from reviewer.ledger.verification import verify
from reviewer.library.actions import index_version
from reviewer.review import seen
from reviewer.review.assessing import assess_answers
from reviewer.review.dockets import in_batches, lock_answers
from reviewer.review.events import CLAIM_DECIDED
from reviewer.review.models import Decision, Lane, Slot, Verdict
from reviewer.review.state import restate
from spans.comparison import Fate
from spans.facts import new_id
from spans.freshness import alignment_of
from tests import workspace
from tests.benchmarks.invented import Writer
from tests.faults.notices import subscribe
from tests.jobs.receiver import receiving

# Notices are written, but not sent. The support checker has no part in a revision.
TIMED_JOBS = ~Q(name__in=[outbox.name_of(deliver), outbox.name_of(assess_answers)])


def add_arguments(parser):
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--claims-each", type=int, nargs="+", default=[5, 1], metavar="N")


def run(options):
    reviewer, (*files, suffix) = workspace.person("reviewer", "reviewer"), old_and_new()
    with receiving() as receiver:
        subscribe(receiver)
        for each in options.claims_each:
            print(f"{options.claims // each:,} answers of {each}, citing")
            scene = {"claims": options.claims, "each": each, "reviewer": reviewer, "suffix": suffix}
            changed = revise("any sentence", *files, None, **scene)
            revise("only what changes", *files, changed, **scene)
    verify()


def old_and_new():
    if corpus := os.environ.get("CLAIMDESK_CORPUS"):
        paths = (Path(corpus, f"files/fpki-common-policy-{n}.pdf") for n in ("v2.2", "current"))
        return *(path.read_bytes() for path in paths), ".pdf"
    writer = Writer(seed=1)
    old, sentences = writer.policy(300)
    new = old
    for sentence in writer.random.sample(sentences, len(sentences) // 10):
        new = new.replace(sentence, sentence.replace(" must ", " may "))
    return old, new, ".md"


def revise(name, old, new, starts, *, claims, each, reviewer, suffix):
    """Cites the spans that begin at `starts`, or all. Returns where those that changed begin."""
    key = f"{name} {each}".replace(" ", "-")
    cited = workspace.document(key, old, suffix=suffix, indexed=False)
    outbox.run_due(TIMED_JOBS)
    spans = [x for x in cited.spans.order_by("start") if starts is None or x.start in starts]
    sender = workspace.assistant(key)
    submit(sender, spans, claims, each)
    approve(reviewer, Answer.objects.filter(assistant=sender.actor))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As autovacuum would have.

    with timed() as reading:
        revision = workspace.document(key, new, suffix=suffix, indexed=False)
        outbox.run_due(Q(name=outbox.name_of(index_version)))
    with timed() as following:
        outbox.run_due(TIMED_JOBS)

    stale = ClaimState.objects.filter(claim__answer__assistant=sender.actor, state="stale").count()
    assert stale == Slot.objects.filter(assistant=sender.actor, lane=Lane.CHANGED).count() > 0
    assert starts is None or stale == claims
    print(
        f"  {name:<18} {stale:6,} requeued in {following[0]:4.1f} s (CPU {following[1]:.1f}),"
        f" from the upload {reading[0] + following[0]:4.1f} s (CPU {reading[1] + following[1]:.1f})"
    )
    traces = alignment_of(cited.id, revision.id).traces
    return {trace.old[0] for trace in traces if trace.fate != Fate.UNCHANGED}


def submit(sender, spans, claims, each):
    Random(1).shuffle(spans)
    cited = (workspace.claim("It is so.", {"span": str(span.id)}) for span in cycle(spans))
    answers = (
        AnswerIn(question=f"Is {number} so?", claims=list(islice(cited, each)))
        for number in range(claims // each)
    )
    reports = import_answers(actor=OPERATOR, assistant=sender.actor, lines=enumerate(answers))
    assert {report.result for report in reports} == {"queued"}


def approve(reviewer, answers):
    """What `decide` writes, in bulk."""
    for ids in in_batches(answers):
        with transaction.atomic():
            docket = lock_answers(ids)
            decisions = Decision.objects.bulk_create(
                Decision(
                    answer=dossier.answer,
                    claim=entry.claim,
                    number=1,
                    reviewer=reviewer.actor,
                    lease=new_id(),
                    lane=Lane.NEW,
                    shown=seen.shown(dossier, entry.evidence),
                    leased_at=dossier.as_of,
                    decided_at=dossier.as_of,
                    verdict=Verdict.ACCEPT,
                )
                for dossier in docket.dossiers
                for entry in dossier.entries
            )
            facts = {CLAIM_DECIDED: {decision.id: [decision] for decision in decisions}}
            restate(reviewer.actor, lock_answers(ids), facts)


@contextmanager
def timed():
    """Yields a list, which gains the seconds that passed and the seconds of CPU."""
    seconds, began, began_cpu = [], time.perf_counter(), cpu_seconds()
    yield seconds
    seconds += [time.perf_counter() - began, cpu_seconds() - began_cpu]


def cpu_seconds():
    """With those of child processes and, on Linux, of PostgreSQL."""
    seconds = sum(os.times()[:4])
    if connection.vendor == "postgresql":
        record = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
        seconds += int(record.read_text().split()[0]) / 1e9 if record.exists() else 0
    return seconds
