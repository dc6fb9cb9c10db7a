"""No request that Schemathesis makes of the API's description ends in a 500.

With CLAIMDESK_TEST_SCHEMA=N, it makes N of each kind for each operation, against `claimdesk serve`.
"""

import os
import re
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest
import requests
from django.test import Client, override_settings
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.credentials import issue_token
from reviewer.accounts.people import change_person
from reviewer.site.api import api
from tests.answers.helpers import rolled_back
from tests.faults.access.calls import _filled, _plain
from tests.faults.access.table import TABLE
from tests.faults.access.world import INSIDE, build
from tests.faults.oddities import INTERNALS
from tests.jobs.receiver import receiving
from tests.site.installation import Installation

EXAMPLES = int(os.environ.get("CLAIMDESK_TEST_SCHEMA", 0))
SEED = int(os.environ.get("CLAIMDESK_TEST_SEED", 0))


class Fuzzer:
    """Generated ids name nothing, so most requests take theirs from the table of access."""

    def __init__(self, world, receiver, send):
        self.world, self.receiver, self.send = world, receiver, send
        self.random, self.statuses, self.faults = Random(SEED), Counter(), {}
        self.renew()

    def renew(self):
        """A request may have taken away the caller's own roles, groups or token."""
        person = self.world.insider.actor
        roles = ["lead", "admin"]
        change_person(actor=OPERATOR, person=person, active=True, roles=roles, groups=INSIDE)
        holders = {"person": person, "assistant": self.world.payroll.actor}
        self.tokens = {x: issue_token(actor=OPERATOR, holder=holders[x]) for x in holders}

    def run(self, operations, examples):
        from schemathesis import GenerationMode

        for operation in operations:
            for mode in GenerationMode:
                for case in generated(operation.as_strategy(generation_mode=mode), examples):
                    self.try_out(case)
        assert not self.faults, "\n\n".join(map("\n".join, self.faults.items()))

    def try_out(self, case):
        label, names = (case.method.upper(), _plain(case.path)), self.world.names
        known = [call for call in TABLE if call.is_api and call.operation(names) == label]
        callers = ["person", "person", "person", "assistant"]
        if known and self.random.random() < 0.8:
            call = self.random.choice(known)
            self.ground(case, call)
            callers = ["assistant"] if call.who == {"assistant"} else callers
        if "/webhooks" in case.path and case.media_type:
            # Whatever else it holds, no address but our own receiver's is ever looked up.
            fields = case.body if isinstance(case.body, dict) else {}
            case.body = fields | {"url": self.receiver.url}
        token = self.tokens[self.random.choice(callers)]
        reply = self.send(case, {"Authorization": f"Bearer {token}"})
        self.statuses[reply.status_code] += 1
        is_unclear = reply.status_code >= 400 and INTERNALS.search(reply.text)
        if reply.status_code >= 500 or is_unclear:
            sent = f"{case.path_parameters!a} {case.query!a} {case.body!a:.600}"
            self.faults.setdefault(f"{label} {reply.status_code}", f"{sent}\n{reply.text:.300}")
        if reply.status_code < 300 and label[0] != "GET" and re.search("people|tokens", label[1]):
            self.renew()

    def ground(self, case, call):
        """Real ids, and half the time a valid body with one generated field."""
        names = self.world.names
        real = resolve(call.path.format(**names).partition("?")[0]).kwargs
        case.path_parameters = {name: str(value) for name, value in real.items()}
        if isinstance(case.body, dict) and case.body and self.random.random() < 0.5:
            valid = _filled(call.body, names)
            if isinstance(valid.get("file"), tuple):
                del valid["file"]
            one = self.random.choice(list(case.body))
            case.body = case.body | valid | {one: case.body[one]}


def generated(strategy, examples):
    cases = []

    @seed(SEED)
    @settings(
        max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(strategy)
    def collect(case):
        cases.append(case)

    try:
        collect()
    except Unsatisfiable:  # An operation without input has no invalid request.
        return []
    return cases


def operations_of(schema):
    """Those that remove something come last, so that the others find it."""
    operations = [each.ok() for each in schema.get_all_operations()]
    assert len(operations) == sum(map(len, api.get_openapi_schema()["paths"].values()))
    removes = re.compile("^DELETE|purge|retire|void|^PATCH|^PUT")
    return sorted(operations, key=lambda x: (bool(removes.search(x.label)), x.method != "get"))


@pytest.fixture
def receiver():
    with receiving() as receiver, override_settings(WEBHOOK_PRIVATE_HOSTS=["127.0.0.1"]):
        yield receiver


@pytest.mark.django_db
def test_a_few_requests_for_each_operation(receiver):
    import schemathesis  # Slow to import.

    def send(case, headers):
        # Through Django's client, which keeps to the test's connection and transaction.
        sent = requests.Request(**case.as_transport_kwargs("http://localhost", headers)).prepare()
        kind = sent.headers.get("Content-Type", "")
        with rolled_back():
            reply = client.generic(
                sent.method, sent.path_url, sent.body or "", kind, headers=headers
            )
            return SimpleNamespace(status_code=reply.status_code, text=str(reply.getvalue()))

    client = Client(raise_request_exception=False)
    fuzzer = Fuzzer(build(receiver), receiver, send)
    schema = schemathesis.openapi.from_dict(client.get("/api/v1/openapi.json").json())
    fuzzer.run(operations_of(schema), examples=2)
    assert fuzzer.statuses[200] > 50
    assert not fuzzer.statuses[401]


if EXAMPLES:

    @pytest.mark.django_db(transaction=True)
    def test_many_requests_to_a_real_server(receiver, tmp_path):
        import schemathesis

        def send(case, headers):
            return case.call(root, headers=headers, allow_redirects=False, timeout=120)

        fuzzer = Fuzzer(build(receiver), receiver, send)
        installation = Installation.on_test_database(
            tmp_path, CLAIMDESK_WEBHOOK_PRIVATE_HOSTS="127.0.0.1"
        )
        with installation.serving() as server:
            root = f"http://127.0.0.1:{server.port}"
            schema = schemathesis.openapi.from_dict(Client().get("/api/v1/openapi.json").json())
            try:
                fuzzer.run(operations_of(schema), EXAMPLES)
            finally:
                print(fuzzer.statuses.total(), "requests:", fuzzer.statuses, server.log.read_text())
        failed_jobs = set(re.findall(r"(\S+) failed with", server.log.read_text()))
        assert failed_jobs <= {"(given.up)"}  # The world's own broken job, when it is retried.
