"""Jobs for tests. The outbox finds a job by its module and name."""

import errno
import time

from reviewer.jobs import outbox

done = []


def note(*, word):
    done.append(word)


def fail():
    raise ValueError("confidential words")


def tick():
    done.append("tick")


def find_no_room():
    raise OSError(errno.ENOSPC, "No space left on device")


def die():
    raise SystemExit


def outlast_its_time():
    time.sleep(outbox.TIME_TO_FINISH.total_seconds() * 1.5)
    done.append(outbox.due_job_ids())
