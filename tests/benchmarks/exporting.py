"""Exports in every format, of 10,000 cases and of a snapshot of 100,000. Memory needs Linux."""

import re
import subprocess
import sys
import time
from collections import deque
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch
from uuid import UUID

from django.utils import timezone

from evalset.cases import CaseFilter
from evalset.exporters import EXPORTERS
from evalset.snapshots.freezing import freeze
from evalset.snapshots.reading import frozen_cases
from reviewer.answers.models import Answer, Claim
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from reviewer.review.models import Decision, Lane, Reason, Verdict
from reviewer.review.state import restate_all
from spans import bulk
from spans.facts import new_id
from tests import workspace
from tests.benchmarks.invented import Writer
from tests.benchmarks.timing import settle

CASES, COPIES = 10_000, 10
CLAIMS_EACH, LOT = 5, 500

STATUS = Path("/proc/self/status")  # `getrusage` would count a parent's memory in its child's.
MEASURED = f"from reviewer.site.cli import main; main(); print(open('{STATUS}').read())"


def run(options):
    lead = fill(Writer(seed=1))
    cases = list(frozen_cases(lead.actor, freeze(actor=lead.actor, name="v1", wanted=CaseFilter())))
    fetching(lead.api, "/api/v1/snapshots")()  # A first request imports every page.
    print(f"{len(cases):,} cases. Seconds (of which this process's CPU):")
    for name, exporter in EXPORTERS.items():
        writer = timed(lambda write=exporter.write: deque(write(cases), maxlen=0))
        live = timed(fetching(lead.api, f"/api/v1/cases/export?format={name}"))
        frozen = timed(fetching(lead.api, f"/api/v1/cases/export?format={name}&snapshot=v1"))
        print(f"{name:<10} writer {writer}   a filter {live}   a snapshot {frozen}")

    print(f"{len(cases) * COPIES:,} cases:")
    Path("/proc/self/clear_refs").write_text("5")  # Resets the high-water mark.
    before, took = peak_megabytes(), timed(lambda: freeze_copies(lead, cases, "v2"))
    print(f"Freeze, without loading {took}, in {peak_megabytes() - before} MB more")
    cases[::100] = [replace(case, correction="Rewritten.") for case in cases[::100]]
    freeze_copies(lead, cases, "v3")
    settle()
    for path in ("", "v3/", "v3/extent/", "v3/diff/?since=v2"):
        print(f"/snapshots/{path:<20} {timed(fetching(lead.pages, f'/snapshots/{path}'))}")
    for name in EXPORTERS:
        arguments = ["export", "--snapshot=v3", f"--format={name}", "--output=/dev/null"]
        done = subprocess.run(
            [sys.executable, "-c", MEASURED, *arguments], capture_output=True, text=True, check=True
        )
        print(f"claimdesk export --format {name:<10} {peak_megabytes(done.stdout)} MB")


def fill(writer):
    """One correction in five has more than ASCII."""
    policy, sentences = writer.policy(20)
    workspace.document("travel", policy)
    sender, lead = workspace.assistant("helpdesk").actor, workspace.person("lead", "lead")
    for _ in range(CASES // CLAIMS_EACH // LOT):
        batch = [answer(writer, sentences) for _ in range(LOT)]
        submit_answers(actor=sender, assistant=sender, batch=batch)
    reject_all(lead, (writer.sentence() + ("" if at % 5 else " See “R&D”.") for at in range(CASES)))
    return lead


def reject_all(lead, corrections):
    """Every claim, the oldest first, off the ledger."""
    now, claims = timezone.now(), Claim.objects.order_by("pk").values_list("pk", "answer")
    same = {"reviewer": lead.actor, "leased_at": now, "decided_at": now, "shown": [], "number": 1}
    same |= {"verdict": Verdict.REJECT, "reason": Reason.CONTRADICTED, "lane": Lane.NEW}
    bulk.insert(
        Decision(claim_id=claim, answer_id=answer, lease=new_id(), correction=correction, **same)
        for (claim, answer), correction in zip(claims, corrections, strict=True)
    )
    restate_all(Answer.objects.all())
    settle()


def answer(writer, sentences):
    quotes = writer.random.sample(sentences, CLAIMS_EACH)
    claims = [workspace.claim(writer.sentence(), workspace.quoting(each)) for each in quotes]
    return AnswerIn(question=f"What about {writer.phrase(3, 8)}?", claims=claims)


def freeze_copies(lead, cases, name):
    """In place of a million claims: the same cases over again, under the same ids each time."""
    copies = (replace(case, id=UUID(int=n)) for n, case in enumerate(cases * COPIES))
    with patch("evalset.snapshots.freezing.exportable_cases", return_value=copies):
        freeze(actor=lead.actor, name=name, wanted=CaseFilter())


def fetching(client, path):
    def fetch():
        response = client.get(path, headers={"Host": "localhost"})
        assert response.status_code == 200, path
        deque(response, maxlen=0)

    return fetch


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - wall:5.2f} ({time.process_time() - cpu:4.2f})"


def peak_megabytes(status=None):
    return int(re.search(r"VmHWM:\s*(\d+)", status or STATUS.read_text())[1]) >> 10
