"""A decision that the screen called saved exists afterwards, whatever is killed meanwhile.

Each fault strikes once, or `CLAIMDESK_TEST_KILLS` times. With `-s`, the counts are printed.
"""

import os
import shutil
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest

from tests import servers
from tests.faults.crashes import machine, sites, users
from tests.faults.crashes.load import IMPORTED_AT_ONCE, Load
from tests.needs import need

KILLS = int(os.environ.get("CLAIMDESK_TEST_KILLS") or 1)

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc"),
    pytest.mark.skipif(
        bool(os.environ.get("CLAIMDESK_TEST_DATABASE_URL")),
        reason="It starts both databases itself, in the run on SQLite",
    ),
]


def test_production_loses_nothing(tmp_path):
    need(servers.postgres_programs(), "PostgreSQL is not installed")
    need(shutil.which("redis-server"), "redis-server is not installed")
    with a_working_day(sites.Production, tmp_path) as (site, load):
        for turn in range(KILLS):
            kill_worker(site, load, turn)
            kill_web(site, load)
            kill_postgres(site, load)
            kill_redis(site, load, turn)
            if turn == 0 and site.disk.is_mounted:
                fill_disk(load, site.disk.full())
                site.wait_for_postgres()  # It stops if its log cannot grow.
                load.goes_on()


def test_the_embedded_server_loses_nothing(tmp_path):
    with a_working_day(sites.Embedded, tmp_path) as (site, load):
        for _ in range(KILLS):
            with load.at_its_height("server"):
                site.runner.kill()
            site.runner.start()
            load.goes_on()
        no_writing = machine.unable_to_write(site.runner.process.pid)
        fill_disk(load, site.disk.full() if site.disk.is_mounted else no_writing)
        load.goes_on()


def kill_worker(site, load, turn):
    """In turn: its first process, which the rest must not outlive, or those that run the jobs."""
    with load.at_its_height("worker") as processes:
        load.note_orphans()
        if turn % 2:
            machine.kill([pid for pid in processes if not machine.children_of(pid)])
        else:
            machine.kill(processes[:1])
            machine.wait_for_end(processes)
        if turn % 4 == 2:
            site.scheduler.kill()
            load.strikes["scheduler"] += 1
    for service in (site.runner, site.scheduler):
        if not service.is_running:
            service.start()
    load.goes_on()


def kill_web(site, load):
    with load.at_its_height("web"):
        machine.kill(machine.children_of(site.web.process.pid))
    load.goes_on()


def kill_postgres(site, load):
    with load.at_its_height("PostgreSQL"):
        site.postgres.kill()
    load.is_refused()
    site.wait_for_postgres()
    load.goes_on()


def kill_redis(site, load, turn):
    """Every other time it hangs first, which is harder to notice."""
    with load.at_its_height("Redis"):
        before = load.setbacks()
        site.redis.kill() if turn % 2 else site.redis.freeze()
    if turn < 2:  # More would meet the limit on signing in.
        assert users.sign_in(site)
    if site.redis.is_running:
        load.goes_on()
        site.redis.kill()
    load.goes_on()
    assert load.setbacks() == before
    site.redis.start()


def fill_disk(load, full_disk):
    with ExitStack() as stack:
        with load.at_its_height("full disk"):
            stack.enter_context(full_disk)
        load.is_refused(times=len(load.users))


@contextmanager
def a_working_day(kind, logs):
    with sites.running(kind, logs, megabytes=150 + 30 * KILLS) as site, Load(site) as load:
        yield site, load
        load.finish()
        check_that_every_job_finishes(site, load)
        check_that_nothing_is_lost_or_doubled(site, load)
        verified = site.claimdesk.run("verify")
        assert verified.returncode == 0, verified.stdout + verified.stderr
        decisions = sum(len(each.saved) for each in load.reviewers)
        print(
            f"\n{kind.__name__}: faults {dict(load.strikes)}, requests sent again "
            f"{dict(load.setbacks())}, {decisions} decisions, "
            f"{len(load.sender.saved)} answers sent and {len(load.imported)} imported, "
            f"{load.editions} revisions"
        )


def check_that_every_job_finishes(site, load):
    def owed():
        counts = load.lead.get("/jobs")["counts"]
        assert not counts["failed"]
        return counts["retrying"] + counts["running"] + counts["waiting"]

    while before := owed():  # However long the backlog, for as long as it shrinks.
        load.wait_until(lambda: owed() < before, every=0.25)
    for import_id in load.imports:
        report = load.lead.get(f"/imports/{import_id}")
        assert (report["status"], sum(report["counts"].values())) == ("finished", IMPORTED_AT_ONCE)
    for number in range(1, load.editions + 2):
        assert load.lead.get(f"/documents/leave/versions/{number}")["status"] == "ready"
    for service in site.services:
        assert ") failed with " not in service.log.read_text()  # Not even at a first attempt.


def check_that_nothing_is_lost_or_doubled(site, load):
    decisions = site.rows(
        "SELECT claim_id, username, verdict, correction FROM review_decision"
        " JOIN accounts_person ON accounts_person.id = reviewer_id"
    )
    stored = Counter((str(claim_id).replace("-", ""), *rest) for claim_id, *rest in decisions)
    assert stored == Counter(saved for each in load.reviewers for saved in each.saved)
    answers = Counter(name for (name,) in site.rows("SELECT external_id FROM answers_answer"))
    assert answers == Counter(load.sender.saved + load.imported)
    assert site.rows("SELECT count(*) FROM spans_version") == [(load.editions + 2,)]
