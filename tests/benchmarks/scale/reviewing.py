"""Deciding and getting the next claim: alone, with few documents, and eight at once."""

import json
import re
import time
from html import unescape
from urllib.parse import urlencode

from reviewer.review.models import Decision
from tests.benchmarks.scale import filling, material
from tests.benchmarks.scale.results import Figure, median_and_p95
from tests.benchmarks.scale.stage import scaled
from tests.benchmarks.timing import together

DECIDE, CROWD = "Decide and get the next claim", "8 reviewers flat out"
DECISIONS, WARM_UP, TARGETS = 500, 40, (15, 30)
CROWD_DECISIONS, LONGEST_CROWD = 2400, 20  # It ends after so many, or so many seconds.
FORM = {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}


def verdict(number):
    if number % 5:
        return {"verdict": "accept"}
    return {"verdict": "reject", "reason": "contradicted", "correction": "It says otherwise."}


class Desk:
    """Sends what the review screen sends."""

    def __init__(self, watch):
        self.watch, self.decided = watch, []
        self._read(watch.request("GET", "/review/"))
        watch.take()

    def decide(self):
        body = urlencode(verdict(len(self.decided)) | {"seen": self.seen})
        page = self.watch.request("POST", f"/review/claims/{self.claim}/decide/", body, FORM)
        self.decided.append(self.claim)
        self._read(page)
        assert self.claim not in self.decided, "The same claim came again"

    def _read(self, page):
        assert "<mark" in page, "No claim is shown beside its evidence"
        self.claim = re.search(r'data-claim-id="(.+?)"', page)[1]
        self.seen = unescape(re.search(r'name="seen" value="(.+?)"', page)[1])


def decide(stage):
    yield from _on_the_page(stage, "reviewer-0", DECIDE)


def decide_narrow(stage):
    name = "The same, for one who may read 1%"
    yield from _on_the_page(stage, "narrow", name, document=material.OF_THE_SMALL_TEAM)


def _on_the_page(stage, person, name, document=None):
    count = scaled(DECISIONS, stage.effort) + WARM_UP
    stage.queue_up(person, count, document=document)
    desk, before = Desk(stage.pages(person)), Decision.objects.count()
    for _ in range(count):
        desk.decide()
    assert Decision.objects.count() == before + count
    return median_and_p95(name, desk.watch.take(warm_up=WARM_UP), TARGETS)


def decide_api(stage):
    count, decided = scaled(DECISIONS, stage.effort) + WARM_UP, set()
    stage.queue_up("reviewer-1", count)
    watch = stage.api("reviewer-1")
    for number in range(count):
        lease = json.loads(watch.request("POST", "/api/v1/queue/next"))
        body = json.dumps(verdict(number) | {"seen": lease["seen"]})
        watch.request("POST", f"/api/v1/claims/{lease['claim']['id']}/decisions", body)
        decided.add(lease["claim"]["id"])
    assert len(decided) == count
    times = watch.take(requests_each=2, warm_up=WARM_UP)
    yield from median_and_p95("The same, as two API calls", times, TARGETS)


def crowd(stage):
    count = scaled(CROWD_DECISIONS, stage.effort, at_least=80)
    stage.queue_up("reviewer-0", count + 100)
    desks = [Desk(stage.pages(name)) for name in filling.REVIEWERS]
    before = Decision.objects.count()
    figure = flat_out(desks, count)
    assert Decision.objects.count() == before + sum(len(desk.decided) for desk in desks)
    yield figure


def flat_out(desks, count):
    def keep_deciding(desk):
        while len(desk.decided) < count / len(desks) and time.perf_counter() < deadline:
            desk.decide()

    began, cpu = time.perf_counter(), time.process_time()
    deadline = began + LONGEST_CROWD
    together(keep_deciding, desks)
    seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    decided = sum(len(desk.decided) for desk in desks)
    note = f"{decided} decisions; the client took {cpu / seconds:.0%} of a core"
    return Figure(CROWD, decided / seconds, "decisions/s", 150, note)
