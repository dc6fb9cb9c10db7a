"""The running product, and what a measurement needs of it."""

import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from os import environ

from django.conf import settings
from django.db import connection

from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.people import find_person
from reviewer.intake.inputs import AnswerIn
from reviewer.intake.submit import submit_answers
from reviewer.jobs.models import Job
from reviewer.review.assessing import assess_answers
from reviewer.review.models import Lane
from reviewer.review.queue import QueueFilter, waiting_for
from spans.models import Document
from tests import servers, workspace
from tests.benchmarks import timing
from tests.benchmarks.scale import material

PATIENCE = 180  # Seconds for a server to start, or for a request.


def scaled(count, effort, at_least=20):
    return max(at_least, round(count * effort))


@dataclass
class Stage:
    port: int
    environment: dict
    effort: float
    answers: material.Answers

    def pages(self, name):
        return timing.signed_in(self.port, workspace.Member(find_person(name)))

    def api(self, name):
        return timing.with_token(self.port, workspace.Caller(find_person(name)))

    def sender(self):
        return timing.with_token(self.port, workspace.Caller(assistant_named("helpdesk")))

    def queue_up(self, name, claims, *, document=None):
        """So many claims wait for that person, and the checker has seen them, as it would have."""
        person, sender = find_person(name), assistant_named("helpdesk")
        claims += 50
        while waiting_for(person, QueueFilter(lane=Lane.NEW))[:claims].count() < claims:
            batch = [AnswerIn(**self.answers.usual(document)) for _ in range(50)]
            submit_answers(actor=sender, assistant=sender, batch=batch)
        drop_checks()
        first = waiting_for(person).order_by("turn", "answer")[: int(1.2 * claims)]
        ids = set(first.values_list("answer", flat=True))
        assess_answers(answer_ids=" ".join(pk.hex for pk in ids))


def drop_checks():
    """The support checker's backlog, which would otherwise run through the next measurement."""
    checks = Job.objects.filter(name__endswith=assess_answers.__name__)
    checks.filter(is_running=False).delete()
    servers.wait_until(lambda: not checks.exists(), PATIENCE)


@contextmanager
def staged(effort):
    """On PostgreSQL: gunicorn, Redis and a Celery worker. On SQLite: `claimdesk serve`."""
    answers = material.Answers(Document.objects.count())
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            environment = dict(environ, REDIS_URL=stack.enter_context(servers.redis()))
            stack.enter_context(_logged(["manage", "worker"], environment))
        else:
            environment = dict(environ)
        port, _ = stack.enter_context(web_server(environment))
        yield Stage(port, environment, effort, answers)


@contextmanager
def web_server(environment):
    """Yields its port and its process, once each worker has probably served a page."""
    port = servers.free_port()
    command = ["manage", "serve", f"--port={port}"]
    if connection.vendor == "postgresql":
        command = ["gunicorn", "--config=python:reviewer.site.gunicorn"]
        command += [f"--bind=127.0.0.1:{port}"]
    with _logged(command, environment) as process:
        warm_up(port, "/account/sign-in/")
        yield port, process


def warm_up(port, path):
    servers.wait_until(lambda: servers.is_listening(port), PATIENCE)
    watches = [timing.Stopwatch(port, {}) for _ in range(8)]
    timing.together(lambda watch: [watch.request("GET", path) for _ in range(10)], watches)


@contextmanager
def _logged(module, environment):
    command = [sys.executable, "-m", *module]
    with (
        open_log() as log,
        servers.running(command, env=environment, stdout=log, stderr=log) as process,
    ):
        yield process


def open_log():
    """Of every server, beside the data folder."""
    return (settings.DATA.parent / "servers.log").open("a")
