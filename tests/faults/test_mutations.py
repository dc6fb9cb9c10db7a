"""Damaged and hostile files, by the API and by the pages' forms, to a server with a memory cap.

CLAIMDESK_TEST_MUTATIONS=N sends N damaged copies of each file by each way, and every bomb.
"""

import os
import re
import resource
import time
from collections import Counter
from itertools import count, islice
from pathlib import Path
from random import Random

import pytest
import requests

from reviewer.jobs.models import Job
from tests.faults import files
from tests.faults.oddities import INTERNALS
from tests.servers import wait_until
from tests.site.installation import Installation
from tests.workspace import expect

COPIES = int(os.environ.get("CLAIMDESK_TEST_MUTATIONS", 0))
SEED = int(os.environ.get("CLAIMDESK_TEST_SEED", 0))
MEMORY = 2**30
SECONDS_FOR_A_REPLY, SECONDS_FOR_A_JOB = 120, 300


class Visitor:
    """Each way in follows a file to its end, and says what became of it."""

    def __init__(self, server, lead, assistant):
        self.root, self.assistant = f"http://127.0.0.1:{server.port}", assistant
        self.http, self.numbers, self.slowest = requests.Session(), count(), 0
        self.http.trust_env = False
        self.http.cookies.update(
            {"sessionid": lead.pages.cookies["sessionid"].value, "csrftoken": "c" * 32}
        )
        self.http.headers.update({"Authorization": f"Bearer {lead.token}", "X-CSRFToken": "c" * 32})

    def call(self, method, path, file=None, json=None, **fields):
        began = time.monotonic()
        reply = self.http.request(
            method,
            self.root + path,
            data=fields,
            json=json,
            files=file and {"file": file},
            timeout=SECONDS_FOR_A_REPLY,
        )
        self.slowest = max(self.slowest, time.monotonic() - began)
        assert reply.status_code < 500, f"{method} {path}"
        assert reply.ok or not INTERNALS.search(reply.text), reply.text
        return reply

    def settled(self, path, unfinished):
        def read():
            assert not Job.objects.exclude(error="").exists(), Job.objects.values("name", "error")
            found = self.call("GET", path).json()
            return found["status"] != unfinished and found

        found = wait_until(read, SECONDS_FOR_A_JOB)
        assert not INTERNALS.search(found.get("error") or ""), found["error"]
        return found["status"]

    def document_by_api(self, file):
        key = f"key{next(self.numbers)}"
        if not self.call("POST", "/api/v1/documents", file, key=key, groups="everyone").ok:
            return "refused"
        status = self.settled(f"/api/v1/documents/{key}/versions/1", "processing")
        for page in ("", "set-aside/", "pages/1.jpg"):
            self.call("GET", f"/library/{key}/versions/1/{page}")
        return status

    def document_by_page(self, file):
        if not (reply := self.call("POST", "/library/add/files/", file)).ok:
            return "refused"
        status = self.settled(f"/api/v1/uploads/{reply.json()['id']}", "reading")
        self.call("GET", "/library/add/")
        self.call("POST", "/library/add/discard/")
        return status

    def import_by_api(self, file):
        reply = self.call("POST", "/api/v1/imports", file, assistant=self.assistant.name)
        return self._import(reply.json()["id"]) if reply.ok else "refused"

    def import_by_page(self, file):
        reply = self.call("POST", "/import/", file, assistant=self.assistant.pk)
        found = re.search("/import/([^/]+)/", reply.url)
        return self._import(found[1]) if found else "refused"

    def _import(self, name):
        path = f"/api/v1/imports/{name}"
        status = (
            self.settled(path, "running")
            if self.call("POST", f"{path}/start", json={}).ok
            else "refused"
        )
        for page in ("", "report.csv") if status != "refused" else ():
            self.call("GET", f"/import/{name}/{page}")
        self.call("DELETE", path)
        return status

    def run_by_api(self, file):
        reply = self.call("POST", "/api/v1/runs/upload", file, snapshot="first")
        return "judged" if reply.ok else "refused"

    def run_by_page(self, file):
        return "judged" if self.call("POST", "/runs/", file, snapshot="first").ok else "refused"


@pytest.mark.django_db(transaction=True)
def test_no_file_crashes_or_hangs_the_server(observed, lead, tmp_path):
    lead.reject(observed.submit()["claims"][0])
    expect(201, lead.post("/snapshots", {"name": "first"}))
    random, outcomes, faults = Random(SEED), Counter(), []

    def send(way, name, data):
        visitor.slowest = 0
        try:
            outcome = way((name, data))
        except (AssertionError, requests.RequestException) as fault:
            (kept := tmp_path / f"{len(faults)}-{name}").write_bytes(data)
            faults.append(f"{way.__name__} {kept}: {fault!s:.300}")
            Job.objects.exclude(error="").delete()
            return "fault"
        outcomes[outcome] += 1
        return outcome

    with Installation.on_test_database(tmp_path).serving() as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
        visitor = Visitor(server, lead, observed.actor)
        reading = [visitor.document_by_api, visitor.document_by_page]
        answering = [visitor.import_by_api, visitor.import_by_page]
        answering += [visitor.run_by_api, visitor.run_by_page]
        for ways, good, bombs in [
            (reading, files.documents(), files.document_bombs()),
            (answering, files.answers(), files.answer_bombs()),
        ]:
            for name, data in good.items():
                for way in ways if COPIES else [random.choice(ways)]:
                    assert send(way, name, data) in ("ready", "finished", "judged"), (name, faults)
                for way in ways * (COPIES or 1):
                    send(way, name, files.damaged(data, random))
            for name, data in bombs if COPIES else islice(bombs, 1):
                for way in ways[::2]:
                    outcome = send(way, name, data)
                    print(
                        name, way.__name__, outcome, f"{visitor.slowest:.1f} s", peak(server), "MB"
                    )
        print(outcomes, server.log.read_text())
        assert not faults, "\n".join(faults)
        assert peak(server) < 700  # A reader that met the cap may have called the file damaged.


def peak(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024
