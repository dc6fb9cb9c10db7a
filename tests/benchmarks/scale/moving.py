"""Answers in and cases out: submitting, importing, reviewing meanwhile, and exporting."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.utils import timezone

from reviewer.answers.models import Claim
from reviewer.review.models import Decision
from tests.benchmarks.scale.material import CLAIMS_EACH
from tests.benchmarks.scale.results import Figure, median_and_p95
from tests.benchmarks.scale.reviewing import Desk
from tests.benchmarks.scale.stage import drop_checks, scaled, web_server

IMPORT, IMPORTED_CLAIMS, ANSWERS_TO_A_CALL = "Import, through the API", 20_000, 100
CASES, DECISIONS_MEANWHILE = 10_000, 300
READING_TIME = 0.02  # Seconds between a reviewer's decisions during an import.


@contextmanager
def _adding(answers):
    before = Claim.objects.count()
    yield
    assert Claim.objects.count() == before + CLAIMS_EACH * answers
    drop_checks()


def submit(stage):
    watch, count = stage.sender(), scaled(200, stage.effort) + 20
    with _adding(count):
        for _ in range(count):
            watch.request("POST", "/api/v1/answers", json.dumps(stage.answers.usual()))
    yield from median_and_p95("Submit a five-claim answer", watch.take(warm_up=20), (25, None))


def import_api(stage):
    """One call at a time, with a worker running. It leaves the support checker for a lull."""
    answers, watch = _to_import(stage), stage.sender()
    with _adding(len(answers)):
        for at in range(0, len(answers), ANSWERS_TO_A_CALL):
            body = json.dumps({"answers": answers[at : at + ANSWERS_TO_A_CALL]})
            watch.request("POST", "/api/v1/answers/batch", body)
    yield import_rate(IMPORT, CLAIMS_EACH * len(answers), sum(watch.take()) / 1000)


def import_file(stage):
    """From the command's start to its exit, with the worker as above."""
    answers = _to_import(stage)
    with _adding(len(answers)), _import_command(answers) as command:
        began = time.perf_counter()
        subprocess.run(command, env=stage.environment, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - began
    yield import_rate("Import, by `claimdesk import`", CLAIMS_EACH * len(answers), seconds)


def import_rate(name, claims, seconds):
    return Figure(name, claims / seconds, "claims/s", 4000, f"{claims:,} claims")


def during_import(stage):
    count, answers = scaled(DECISIONS_MEANWHILE, stage.effort), _to_import(stage)
    stage.queue_up("reviewer-2", count)
    desk = Desk(stage.pages("reviewer-2"))
    with _adding(len(answers)), _import_command(answers) as command:
        environment = stage.environment | {"PYTHONUNBUFFERED": "1"}
        with (
            NamedTemporaryFile() as report,
            subprocess.Popen(command, env=environment, stdout=report) as importing,
        ):
            while importing.poll() is None and len(desk.decided) < count:
                time.sleep(READING_TIME)
                if Path(report.name).stat().st_size:  # It has started, and stored a batch.
                    desk.decide()
    times = desk.watch.take()
    assert len(times) > 1, "The import ended before anything was decided"
    yield from median_and_p95("Decide during an import", times, (100, 100))


def _to_import(stage):
    claims = scaled(IMPORTED_CLAIMS, stage.effort, at_least=2000)
    return [stage.answers.usual() for _ in range(claims // CLAIMS_EACH)]


@contextmanager
def _import_command(answers):
    with NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(f"{json.dumps(each)}\n" for each in answers)
        file.flush()
        yield [sys.executable, "-m", "manage", "import", file.name, "--assistant=helpdesk"]


def export(stage):
    """The fewest last days that hold 10,000 cases, from a new server so that its peak is theirs."""
    dates = Decision.objects.rejections().values_list("answer__answered_at", flat=True)
    latest = list(dates.order_by("-answer__answered_at")[:CASES])
    path = f"/api/v1/cases/export?days={(timezone.now() - latest[-1]).days + 1}"
    with web_server(stage.environment) as (port, process):
        watch = replace(stage, port=port).api("lead")
        (cases,) = {watch.request("GET", path).count("\n") for _ in range(3)}
        peak = max(map(_peak_megabytes, _family(process.pid)))
    assert cases > 0.9 * len(latest)  # Stale ones are left out.
    seconds = sorted(watch.take())[1] / 1000
    note = f"{cases:,} cases in {seconds:.2f} s"
    yield Figure("Export, for each 10,000 cases", seconds * CASES / cases, "s", 1, note)
    yield Figure("Export, peak memory of the web worker", peak, "MB", 150, note)


def _family(pid):
    return [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def _peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
