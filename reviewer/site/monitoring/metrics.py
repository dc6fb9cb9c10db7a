"""Prometheus metrics. No label names a person, a group, an assistant or a document."""

import os
import socket
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from threading import Lock

from cachetools import TTLCache, cached
from django.db.models import Count, Min, Q
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs.models import Job, Pulse
from reviewer.review.models import Lane, Slot
from reviewer.site.jobs.reading import overview
from reviewer.site.monitoring.readiness import readiness

SECONDS_BETWEEN_QUEUE_COUNTS = 30

# `server` keeps the series of several servers apart, when one address leads to any of them.
_requests = Counter(
    "claimdesk_requests",
    "Requests answered.",
    ["server", "method", "route", "status"],
    registry=None,
)
_durations = Histogram(
    "claimdesk_request_duration_seconds",
    "Time until the reply begins.",
    ["server", "method", "route"],
    buckets=[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60],
    registry=None,
)


def count_request(method: str, route: str, status: int, seconds: float) -> None:
    requests, durations = _series(method, route, status)
    requests.inc()
    durations.observe(seconds)


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    labels = (socket.gethostname(), method, route)
    return _requests.labels(*labels, status), _durations.labels(*labels)


def exposition() -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_requests)
        registry.register(_durations)
    registry.register(Installation())
    return generate_latest(registry)


class Installation(Collector):
    """What every server reports alike."""

    def collect(self) -> Iterator[Metric]:
        parts = readiness.parts()
        yield _by("part", parts, "up", "Whether a part works.")
        if parts["migrations"]:
            yield from _queue()
            yield from _jobs()


@cached(TTLCache(1, SECONDS_BETWEEN_QUEUE_COUNTS), lock=Lock())
def _queue() -> list[Metric]:
    """The one count that reads every row of a table which may be large."""
    overdue = Count("lane", filter=Q(turn__lt=timezone.now()))
    rows = Slot.objects.values_list("lane").annotate(Count("lane"), late=overdue)
    owed, late = dict.fromkeys(Lane.values, 0), 0
    for lane, count, its_late in rows:
        owed[lane], late = count, late + its_late
    new = Slot.objects.filter(lane=Lane.NEW).order_by("answer_id")
    oldest = new.values_list("answer__received_at", flat=True).first() if owed[Lane.NEW] else None
    return [
        _by("lane", owed, "queue_reviews", "Reviews that are owed."),
        _one(late, "queue_overdue_reviews", "Of those, the ones past their due time."),
        _one(_age(oldest), "queue_oldest_seconds", "Age of the oldest answer with a new claim."),
    ]


def _jobs() -> Iterator[Metric]:
    counts = {state.value: count for state, count in overview(OPERATOR).counts.items()}
    yield _by("state", counts, "jobs", "Jobs that are not done.")
    oldest = Job.objects.aggregate(
        waiting=Min("due_at", filter=Q(due_at__lte=timezone.now())),
        failed=Min("created_at", filter=Q(due_at=None)),
    )
    ages = {state: _age(moment) for state, moment in oldest.items()}
    yield _by("state", ages, "jobs_oldest_seconds", "Since it fell due or, if failed, was made.")
    seen = {pulse.part: _age(pulse.seen_at) for pulse in Pulse.objects.all()}
    yield _by("part", seen, "last_seen_seconds", "Since a part last gave a sign of life.")


def _age(moment: datetime | None) -> float:
    return round((timezone.now() - moment).total_seconds(), 1) if moment else 0


def _one(value: float, name: str, meaning: str) -> Metric:
    return Gauge(f"claimdesk_{name}", meaning, value)


def _by(label: str, values: Mapping[str, float], name: str, meaning: str) -> Metric:
    gauge = Gauge(f"claimdesk_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
