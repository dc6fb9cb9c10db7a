"""Jobs for tests. The outbox finds a job by its module and name."""

done = []


def note(*, word):
    done.append(word)


def fail():
    raise ValueError("confidential words")


def die():
    raise SystemExit
