"""A whole history passes its retention period at once."""

import re
import resource
import statistics
import time
from itertools import pairwise
from pathlib import Path

from django.db import connection

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Assistant
from reviewer.answers.models import Answer
from reviewer.ledger.verification import verify
from reviewer.retention import periods, tidying
from reviewer.retention.inputs import PeriodIn
from spans import bulk
from tests.benchmarks.verify import make_history, timed
from tests.retention.world import days_later


def run(options):
    make_history(options.claims)
    count, given = Answer.objects.count(), PeriodIn(days=1, confirm=True)
    assistant = periods.set_period(actor=OPERATOR, assistant=Assistant.objects.get(), given=given)
    print(f"verify before: {timed(verify)[1]:.1f} s of CPU")

    pause = bulk.BREATH * (connection.vendor == "sqlite")
    memory, cpu, moments = peak_memory(), time.process_time(), [time.perf_counter()]
    with days_later(2):
        moments += (time.perf_counter() for _ in periods.purge_expired(assistant))
    each = [b - a - pause for a, b in pairwise(moments[1:])]
    print(
        f"Purged {count:,} answers in {moments[-1] - moments[0]:.0f} s,"
        f" with {time.process_time() - cpu:.1f} s of this process's CPU."
        f" A batch: median {statistics.median(each):.2f} s, longest {max(each):.2f} s."
        f" Peak memory rose by {peak_memory() - memory:.0f} MB."
    )
    print(f"verify after: {timed(verify)[1]:.1f} s of CPU")
    if connection.vendor == "sqlite":
        print(f"Questions left in the file: {scraps():,}")
        tidying.rewrite_database()
        print(f"After --vacuum: {scraps():,}")


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def scraps():
    assert tidying.empty_log()
    return len(re.findall(b"What about ", Path(connection.settings_dict["NAME"]).read_bytes()))
