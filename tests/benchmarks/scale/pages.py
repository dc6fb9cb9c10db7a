"""Every page and API call that can be read, as a lead who may see everything.

The addresses come from the URL conf, from `FILTERED`, and from the links on the pages, so a new
page is timed without being named here. Those that are left out are printed, with the cause,
apart from signing in and exporting, which has a measurement of its own.
"""

import re
import statistics
from html import unescape
from http.client import HTTPException
from urllib.parse import parse_qsl, urlsplit

from django.urls import Resolver404, get_resolver, resolve

from evalset.snapshots.reading import visible_snapshots
from reviewer.accounts.assistants import assistant_named
from reviewer.accounts.people import find_person
from reviewer.answers.models import AnswerState, Citation
from reviewer.answers.status import Status
from reviewer.review.models import Decision, Lane, Slot
from tests.benchmarks.scale import material
from tests.benchmarks.scale.results import PAGE_TARGET, Figure, median_and_p95
from tests.benchmarks.scale.stage import scaled

BY_DOCUMENT = "List filtered by a {} document"
TIMES, ENOUGH = 5, 1500  # A page is fetched so many times, or until that took so many milliseconds.
ELSEWHERE = re.compile(r"/account/(link|welcome|sso)/|(/api/v1)?/cases/export")
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
LINK = re.compile(r'(?:href|hx-get)="([/?][^"#]*)')

SCOPES = ["assistant=contracts", "days=30", "model=model-2&prompt_version=v6"]
ANSWERS = [*SCOPES, "q={word}", "q=nowhere", "status=approved", "status=retired"]
ANSWERS += ["violation=quote_mismatch", "violation=no_support", "external_id=nowhere"]
QUEUES = ["assistant=lookup", "document={key}", "document={rare}", "lane=changed", "order=doubt"]
EVENTS = ["id={answer_id}", "actor=reviewer-5", "action=claim.decided"]
FILTERED = {
    "/answers/ /api/v1/answers": ANSWERS,
    "/queue/ /queue/count/ /review/": QUEUES,
    "/queue/": ["show=escalations", "show=assigned", "show=sign_off"],
    "/insights/ /insights/checker/ /api/v1/telemetry /api/v1/telemetry/checker": SCOPES,
    "/cases/": [*SCOPES, "reason=other"],
    "/audit/ /api/v1/ledger": EVENTS,
    "/library/ /api/v1/search /review/claims/{claim_id}/options/": ["q={word}"],
    "/library/{key}/versions/2/find/ /library/{large}/versions/1/find/": ["q={word}"],
    "/library/{handbook}/versions/1/changes/": ["of=withdrawal", "of=voiding"],
    "/library/{key}/versions/1/fate/": ["start=100&end=150"],
    "/library/{large}/versions/1/ /library/{large}/history/ /api/v1/documents/{large}/versions/1": [
        ""
    ],
}


def by_document(stage):
    watch = stage.pages("reviewer-5")
    for kind, number in [("popular", material.HANDBOOK), ("rare", _rare_document())]:
        for _ in range(scaled(40, stage.effort) + 8):
            page = watch.request("GET", f"/answers/?document={material.key_of(number)}")
            assert "What about" in page, "No answer is listed"
        yield from median_and_p95(BY_DOCUMENT.format(kind), watch.take(warm_up=8), (50, None))


def _rare_document():
    """The last to be added, of those that are cited."""
    cited = Citation.objects.filter(document__isnull=False).order_by("-document")
    return int(cited.values_list("document__key", flat=True)[0].rpartition("-")[2])


def pages(stage):
    walk = Walk(stage)
    addresses = [*_filtered(), *_routes(get_resolver().url_patterns)]
    for _ in range(2):  # The second time with the ids that links have given.
        for address in addresses:
            walk.try_route(address)
        walk.follow_links()
    yield from sorted(walk.figures, key=lambda figure: -figure.value)
    timed = {figure.name.partition("?")[0] for figure in walk.figures}
    left_out = {name: cause for name, cause in walk.left_out.items() if name not in timed}
    for cause in sorted(set(left_out.values())):
        print(f"  Not timed, {cause}:", *(name for name in left_out if left_out[name] == cause))


class Walk:
    def __init__(self, stage):
        self.names, self.on_pages, self.by_api = _names(), stage.pages("lead"), stage.api("lead")
        self.figures, self.links, self.left_out, self.tried = [], [], {}, set()
        self.times = scaled(TIMES, stage.effort, at_least=1)

    def try_route(self, address):
        try:
            path = address.format(**self.names | _names_for(address))
        except KeyError as missing:
            self.left_out[address] = f"nothing to put for {missing}"
        else:
            self.visit(address, path)

    def follow_links(self):
        while self.links:
            if shape := _shape(link := self.links.pop()):
                self.names = resolve(urlsplit(link).path).kwargs | self.names
                self.visit(shape, link)

    def visit(self, name, path):
        if name in self.tried or ELSEWHERE.match(path):
            return
        self.left_out.pop(name, None)
        self.tried.add(name)
        watch = self.by_api if path.startswith("/api/") else self.on_pages
        status, content = _fetch(watch, path, self.times)
        median = statistics.median(watch.take(warm_up=len(watch.milliseconds) > 1))
        if status >= 500:
            self.figures.append(Figure(f"{name} (failed)", median, "ms", PAGE_TARGET, "", True))
        elif status == 200:
            note = f"{len(content) / 1000:,.0f} KB"
            self.figures.append(Figure(name, median, "ms", PAGE_TARGET, note, is_page=True))
            self.links += _links(path, content)
        elif status not in (302, 405):  # It only leads to another, or only takes a POST.
            self.left_out[name] = f"status {status}"


def _fetch(watch, path, times):
    status = 200
    while status == 200 and len(watch.milliseconds) < times and sum(watch.milliseconds) < ENOUGH:
        try:
            response, content = watch.send("GET", path)
        except (HTTPException, OSError):
            return 500, b""
        status = response.status
    return status, content


def _filtered():
    for paths, queries in FILTERED.items():
        for path in paths.split():
            yield from (f"{path}?{query}" if query else path for query in queries)


def _routes(patterns, prefix="/"):
    for pattern in patterns:
        route = prefix + PARAMETER.sub(r"{\1}", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from _routes(pattern.url_patterns, route)
        else:
            yield route


def _links(path, content):
    if content.lstrip().startswith(b"<"):
        for link in map(unescape, LINK.findall(content.decode())):
            yield urlsplit(path).path + link if link.startswith("?") else link


def _shape(path):
    """What links that lead to the same work have in common. None if it is no page."""
    parts = urlsplit(path)
    try:
        route = PARAMETER.sub(r"{\1}", resolve(parts.path).route)
    except Resolver404:
        return None
    # By one filter at most: each combination of them would be thousands of pages.
    query = [f"{x}={y}" if x == "show" else f"{x}=…" for x, y in parse_qsl(parts.query)]
    return f"/{route}?{max(query, default='')}".removesuffix("?")


def _names():
    case = Decision.objects.rejections().order_by("-pk")[0]
    return {
        "key": material.key_of(material.POPULAR_AND_REVISED),
        "number": 2,
        "handbook": material.key_of(material.HANDBOOK),
        "large": material.key_of(material.LARGE),
        "rare": material.key_of(_rare_document()),
        "word": material.policy(material.POPULAR_AND_REVISED)[1][0].split()[1],
        "answer_id": case.answer_id,
        "case_id": case.id,
        "decision_id": case.id,
        "claim_id": Slot.objects.filter(lane=Lane.NEW).order_by("-pk")[0].claim_id,
        "assistant_id": assistant_named("helpdesk").pk,
        "person_id": find_person("reviewer-0").pk,
    }


def _names_for(address):
    if "/snapshots/" in address and (snapshot := visible_snapshots(find_person("lead")).first()):
        return {"name": snapshot.name}
    if address.endswith("/sign/"):
        unsigned = AnswerState.objects.filter(status=Status.AWAITING_SIGNOFF)
        if first := unsigned.first():
            return {"answer_id": first.pk}
    return {}
