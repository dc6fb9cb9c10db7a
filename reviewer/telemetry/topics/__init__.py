"""The pages of Insights, one module each."""

from collections.abc import Callable
from dataclasses import dataclass

from reviewer.telemetry.counting import Lens
from reviewer.telemetry.tables import Topic
from reviewer.telemetry.topics import gate, queue, rejections, reviewers, sources


@dataclass(frozen=True)
class Entry:
    route: str
    tab: str
    title: str
    counted: str
    count: Callable[[Lens], Topic]


TOPICS = {
    "rejections": Entry(
        "telemetry:insights",
        "Rejections",
        "Why claims are rejected",
        rejections.COUNTED,
        rejections.count,
    ),
    "sources": Entry(
        "telemetry:sources", "Sources", "Where claims go wrong", sources.COUNTED, sources.count
    ),
    "gate": Entry(
        "telemetry:gate", "Gate and citations", "How answers arrive", gate.COUNTED, gate.count
    ),
    "queue": Entry("telemetry:waiting", "Queue", "What is waiting", queue.COUNTED, queue.count),
    "reviewers": Entry(
        "telemetry:reviewers",
        "Reviewers",
        "How reviewers decide",
        reviewers.COUNTED,
        reviewers.count,
    ),
}
