"""Label Studio's side of the comparison, with the same client and the calls of its own screens.

It has one task for each claim, with a 6 KB source and the span as a prediction. In its favour,
none is annotated beforehand.
"""

import json
import random
from functools import cache
from http.cookies import SimpleCookie
from urllib.parse import urlencode
from uuid import uuid4

from tests.benchmarks.invented import Writer
from tests.benchmarks.scale import browser, filling, material, moving, pages, reviewing
from tests.benchmarks.scale.results import median_and_p95
from tests.benchmarks.scale.stage import scaled
from tests.benchmarks.scale.studio_server import running, settle
from tests.benchmarks.timing import CSRF, Stopwatch

LARGEST_SIZE, TASKS_TO_A_CALL, WARM_UP = 100_000, 2000, 8
TIPS = "*/heidi-tips*"  # Its server would fetch these from GitHub, and has no switch for that.
SCREEN = """<View>
  <Header value="$claim"/>
  <Choices name="verdict" toName="policy" showInline="true">
    <Choice value="accept"/><Choice value="reject"/>
  </Choices>
  <Labels name="span" toName="policy"><Label value="Evidence"/></Labels>
  <Text name="policy" value="$policy"/>
</View>"""


def sign_in(port, name):
    """Signs up first, if need be. Everyone joins the one organisation."""
    headers = {"Cookie": f"csrftoken={CSRF}", "X-CSRFToken": CSRF}
    form = urlencode({"email": f"{name}@example.com", "password": "an invented password"})
    as_form = {"Content-Type": "application/x-www-form-urlencoded"}
    for door in ("/user/login/", "/user/signup/"):
        response, _ = Stopwatch(port, headers).send("POST", door, form, as_form)
        if response.status == 302:
            break
    cookies = SimpleCookie("; ".join(response.headers.get_all("Set-Cookie")))
    headers["Cookie"] += f"; sessionid={cookies['sessionid'].value}"
    return Stopwatch(port, headers | {"Content-Type": "application/json"})


def call(watch, method, path, body=None):
    return json.loads(watch.request(method, path, body and json.dumps(body)))


@cache
def _sources():
    writer = Writer(seed=1)
    return [writer.policy(6) for _ in range(200)]


def _task(number):
    text, sentences = _sources()[number % len(_sources())]
    quote = random.choice(sentences)
    start = text.index(quote)
    span = {"start": start, "end": start + len(quote), "text": quote, "labels": ["Evidence"]}
    result = {"id": "span", "from_name": "span", "to_name": "policy", "type": "labels"}
    return {
        "data": {"claim": quote, "policy": text, "document": material.key_of(number)},
        "predictions": [{"model_version": "model-1", "result": [result | {"value": span}]}],
    }


class Project:
    def __init__(self, port, size):
        self.port, self.watch = port, sign_in(port, "lead")
        self.documents = material.Answers(size // material.CLAIMS_TO_A_DOCUMENT)
        self.rare = self.documents.documents - 1
        found = call(self.watch, "GET", "/api/projects")["results"]
        new = {"title": "Claims", "label_config": SCREEN, "model_version": "model-1"}
        self.id = (found[0] if found else call(self.watch, "POST", "/api/projects", new))["id"]

    def count(self, what):
        return call(self.watch, "GET", f"/api/projects/{self.id}")[what]

    def add_tasks(self, count):
        """At least one cites the rare document. Returns the seconds that the calls took."""
        before = self.count("task_number")
        cited = [self.rare, *(self.documents.document() for _ in range(count - 1))]
        self.watch.take()
        for at in range(0, len(cited), TASKS_TO_A_CALL):
            tasks = list(map(_task, cited[at : at + TASKS_TO_A_CALL]))
            call(self.watch, "POST", f"/api/projects/{self.id}/import", tasks)
        seconds = sum(self.watch.take()) / 1000
        assert self.count("task_number") == before + len(cited)
        return seconds


class Desk:
    """Sends what Submit sends, less the call for label links that follows the next task."""

    def __init__(self, project, name):
        self.project, self.watch, self.decided = project.id, sign_in(project.port, name), []
        self._take_next()
        self.watch.take()

    def decide(self):
        (prediction,) = self.task["predictions"]
        verdict = {"choices": [reviewing.verdict(len(self.decided))["verdict"]]}
        choice = {"id": "verdict", "from_name": "verdict", "to_name": "policy", "type": "choices"}
        body = {"result": [*prediction["result"], choice | {"value": verdict}], "lead_time": 5}
        body |= {"draft_id": 0, "parent_prediction": prediction["id"], "project": self.project}
        path = f"/api/tasks/{self.task['id']}/annotations?project={self.project}"
        call(self.watch, "POST", path, body | {"unique_id": str(uuid4())})
        self.decided.append(self.task["id"])
        self._take_next()
        assert self.task["id"] not in self.decided, "The same task came again"

    def _take_next(self):
        everything = {"filters": _filters(), "selectedItems": {"all": False, "included": []}}
        path = f"/api/dm/actions?id=next_task&project={self.project}"
        self.task = call(self.watch, "POST", path, everything | {"ordering": []})


def _filters(*items):
    return {"conjunction": "and", "items": items}


def decide(project, effort):
    desk, before = Desk(project, "reviewer-0"), project.count("total_annotations_number")
    for _ in range(scaled(100, effort) + WARM_UP):
        desk.decide()
    assert project.count("total_annotations_number") == before + len(desk.decided)
    return median_and_p95(reviewing.DECIDE, desk.watch.take(requests_each=2, warm_up=WARM_UP))


def crowd(project, effort):
    desks = [Desk(project, name) for name in filling.REVIEWERS]
    before = project.count("total_annotations_number")
    yield reviewing.flat_out(desks, scaled(reviewing.CROWD_DECISIONS, effort, at_least=80))
    decided = sum(len(desk.decided) for desk in desks)
    assert project.count("total_annotations_number") == before + decided


def cold_page(project, effort):
    path = f"/projects/{project.id}/data?labeling=1"
    return browser.load_cold(project.watch, path, ".htx-highlight", blocked=[TIPS])


def by_document(project, effort):
    """Only the call that fetches a saved view's first thirty rows."""
    for kind, number in [("popular", material.HANDBOOK), ("rare", project.rare)]:
        key = material.key_of(number)
        column = {"filter": "filter:tasks:data.document", "type": "String"}
        filters = _filters(column | {"operator": "equal", "value": key})
        view = {"project": project.id, "data": {"title": key, "type": "list", "filters": filters}}
        view = call(project.watch, "POST", "/api/dm/views", view)
        path = f"/api/tasks?page=1&page_size=30&view={view['id']}&project={project.id}"
        project.watch.take()
        for _ in range(WARM_UP + 10):
            tasks = call(project.watch, "GET", path)["tasks"]
            assert {task["data"]["document"] for task in tasks} == {key}
        times = project.watch.take(warm_up=WARM_UP)
        project.watch.request("DELETE", f"/api/dm/views/{view['id']}/")  # Or its screen opens it.
        yield from median_and_p95(pages.BY_DOCUMENT.format(kind), times)


def import_api(project, effort):
    count = scaled(moving.IMPORTED_CLAIMS, effort, at_least=2000)
    yield moving.import_rate(moving.IMPORT, count, project.add_tasks(count))


def measure(options, size, names):
    """Fills it to `size`, then makes those of the named measurements that it shares."""
    with running(options.label_studio.resolve(), options.folder / "label-studio") as port:
        project = Project(port, size)
        project.add_tasks(size - project.count("task_number"))
        settle()
        for each in (decide, crowd, cold_page, by_document, import_api):
            if each.__name__ in names:
                yield from each(project, options.effort)
