"""A working day: eight reviewers, answers arriving, an import and a revision, all at once."""

import json
import random
import sqlite3
import time
from collections import Counter
from contextlib import contextmanager

from tests.faults.crashes import machine, material
from tests.faults.crashes.sites import PATIENCE
from tests.faults.crashes.users import Reviewer, Script, Sender
from tests.servers import wait_until

IMPORTED_AT_ONCE = 300
IMPORT = {"run_import"}
REVISION = {"index_version", "follow_document"}


def hurry(users):
    for user in users:
        if not user.is_saving:
            user.hurried.set()
    return users


class Load:
    def __init__(self, site):
        self.site, self.lead = site, Script(site, "lead")
        self.reviewers = [Reviewer(site, name) for name in material.REVIEWERS]
        self.sender = Sender(site)
        self.users = [*self.reviewers, self.sender]
        self.imports, self.imported, self.editions = [], [], 0
        self.orphans = set()  # Attempts whose process was killed. They only look as if they run.
        self.strikes, self.chance = Counter(), random.Random(0)

    def __enter__(self):
        for user in self.users:
            user.start()
        return self

    def __exit__(self, *error):
        for user in self.users:
            user.client.is_abandoned = True
            user.stop()

    def wait_until(self, condition, every=0.05):
        def holds():
            for user in self.users:
                if user.error:
                    raise user.error
            return condition()

        return wait_until(holds, PATIENCE, every=every)

    def goes_on(self):
        """Returns once every user has saved something more."""
        before = {user: len(user.saved) for user in self.users}
        self.wait_until(lambda: not hurry([x for x in before if len(x.saved) == before[x]]))

    def is_refused(self, times=1):
        """Returns once the server has said so many more times that it is unavailable."""
        enough = self.setbacks()["503"] + times
        self.wait_until(lambda: hurry(self.users) and self.setbacks()["503"] >= enough)

    def setbacks(self):
        return sum((user.client.setbacks for user in self.users), Counter())

    @contextmanager
    def at_its_height(self, fault):
        """Yields the runner's processes, frozen amid an import and a revision, as a reviewer saves.

        Freezing is what makes that certain at the moment of the fault, however busy the machine.
        """
        frozen = self.wait_until(self._catch)
        try:
            assert all(user.is_alive() for user in self.users)
            self.strikes[fault] += 1
            print(f"{time.strftime('%X')} {fault}, {self.strikes[fault]}")
            yield frozen
        finally:
            machine.thaw(frozen)

    def note_orphans(self):
        """Call before killing the frozen runner."""
        self.orphans |= self._running_at_freeze

    def _catch(self):
        jobs = self._jobs()
        if not IMPORT & set(jobs.values()):
            self._start_import()
        elif not REVISION & set(jobs.values()):
            if IMPORT & set(self._jobs("is_running").values()):
                self._revise()
        elif self._are_both_running():
            hurry([self.sender])
            self.wait_until(lambda: any(each.is_saving for each in hurry(self.reviewers)), 0.01)
            time.sleep(
                self.chance.uniform(0, 0.08)
            )  # So that faults fall at every stage of a save.
            frozen = self.site.runner.freeze()
            if self._are_both_running() and any(each.is_saving for each in self.reviewers):
                return frozen
            machine.thaw(frozen)
        return None

    def _are_both_running(self):
        try:
            running = self._jobs("is_running")
        except sqlite3.OperationalError:  # It was frozen while it held a lock that readers need.
            return False
        self._running_at_freeze = set(running)
        return IMPORT & set(running.values()) and REVISION & set(running.values())

    def _jobs(self, condition="due_at IS NOT NULL"):
        rows = self.site.rows(f"SELECT id, attempts, name FROM jobs_job WHERE {condition}")
        jobs = {(pk, attempts): name.rpartition(".")[2] for pk, attempts, name in rows}
        return {attempt: name for attempt, name in jobs.items() if attempt not in self.orphans}

    def _start_import(self):
        names = [f"imported-{len(self.imports)}-{row}" for row in range(IMPORTED_AT_ONCE)]
        lines = "\n".join(json.dumps(material.answer(name)) for name in names)
        upload = self.lead.upload("/imports", "answers.jsonl", lines, assistant="helpdesk")
        started = self.lead.post(f"/imports/{upload['id']}/start", {})
        assert started.status == 202, started
        self.imports.append(upload["id"])
        self.imported += names

    def _revise(self):
        self.editions += 1
        text = material.leave_policy(self.editions)
        self.lead.upload("/documents", "leave.md", text, key="leave", groups="everyone")

    def finish(self):
        """Lets each user have an answer to what they last sent."""
        for user in self.users:
            user.stop()
        self.wait_until(lambda: not any(user.is_alive() for user in self.users))
        assert not any(user.error for user in self.users)
