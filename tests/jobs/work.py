"""Jobs for tests. The outbox finds a job by its module and name."""

import time

from reviewer.jobs import outbox

done = []


def note(*, word):
    done.append(word)


def fail():
    raise ValueError("confidential words")


def die():
    raise SystemExit


def outlast_its_time():
    time.sleep(outbox.TIME_TO_FINISH.total_seconds() * 1.5)
    done.append(outbox.due_job_ids())
