"""The reviewer's path, and every page around it, with a full queue."""

import json
import re
from html import unescape
from urllib.parse import urlencode

from django.conf import settings

from reviewer.accounts.actors import OPERATOR
from reviewer.intake.importing import import_answers
from reviewer.intake.inputs import AnswerIn
from reviewer.jobs import outbox
from tests import workspace
from tests.benchmarks.invented import Writer
from tests.benchmarks.timing import Stopwatch, rate, server

GROUPS = [f"team-{number}" for number in range(20)]
DOCUMENTS, CLAIMS_EACH, DECISIONS, WARM_UP = 200, 5, 600, 50
CHECKED_BATCHES = 30  # More claims than are decided, also by one who may read little.
CSRF = "a" * 32


def run(options):
    writer = Writer(seed=1)
    library, sender = fill(writer, options.claims)
    for job_id in outbox.due_job_ids()[:CHECKED_BATCHES]:  # As a worker would have by now.
        outbox.run(job_id)
    wide = workspace.person("wide", "lead", groups=["compliance", *GROUPS])
    narrow = workspace.person("narrow", "reviewer", groups=["compliance", GROUPS[-1]])
    with server() as port:
        decide_on_the_page(signed_in(port, wide), "Decide and get the next claim, page")
        decide_on_the_page(signed_in(port, narrow), "The same, for one who may read 5%")
        decide_by_api(with_token(port, wide))
        submit(with_token(port, sender), writer, library)
        for path in ("/review/", "/queue/", "/answers/", "/answers/?document=policy-7"):
            fetch(signed_in(port, wide), path)
        for path in ("/review/?document=policy-7", "/insights/", "/cases/", "/library/"):
            fetch(signed_in(port, wide), path)
        for path in ("/api/v1/answers", "/api/v1/telemetry", "/api/v1/cases/export"):
            fetch(with_token(port, wide), path)


def fill(writer, claims):
    """Documents of 20 KB, and one in a hundred of 1 MB, each open to one of twenty groups."""
    library = {}
    for number in range(DOCUMENTS):
        text, sentences = writer.policy(1000 if number % 100 == 99 else 20)
        workspace.document(f"policy-{number}", text, groups=[GROUPS[number % len(GROUPS)]])
        library[f"policy-{number}"] = sentences
    sender = workspace.assistant("helpdesk", groups=GROUPS, user_groups=GROUPS)
    answers = (AnswerIn(**answer(writer, library)) for _ in range(claims // CLAIMS_EACH))
    with rate(f"Import {claims:,} claims", claims, "claims"):
        reports = import_answers(actor=OPERATOR, assistant=sender.actor, lines=enumerate(answers))
        assert {report.result for report in reports} == {"queued"}
    return library, sender


def answer(writer, library):
    key = f"policy-{writer.random.randrange(DOCUMENTS)}"
    quotes = writer.random.sample(library[key], CLAIMS_EACH)
    claims = [workspace.claim(writer.sentence(), workspace.quoting(each, key)) for each in quotes]
    return {"question": f"What about {writer.phrase(3, 8)}?", "claims": claims}


def signed_in(port, member):
    session = member.pages.cookies[settings.SESSION_COOKIE_NAME].value
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={CSRF}"
    return Stopwatch(port, {"Cookie": cookies, "X-CSRFToken": CSRF})


def with_token(port, caller):
    headers = {"Authorization": f"Bearer {caller.token}", "Content-Type": "application/json"}
    return Stopwatch(port, headers)


def verdict(number):
    if number % 5:
        return {"verdict": "accept"}
    return {"verdict": "reject", "reason": "contradicted", "correction": "It says otherwise."}


def decide_on_the_page(watch, name):
    headers = {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
    page = watch.request("GET", "/review/")
    for number in range(DECISIONS):
        claim_id = re.search(r'data-claim-id="(.+?)"', page)[1]
        seen = unescape(re.search(r'name="seen" value="(.+?)"', page)[1])
        body = urlencode(verdict(number) | {"seen": seen})
        page = watch.request("POST", f"/review/claims/{claim_id}/decide/", body, headers)
        assert "<mark>" in page
    watch.report(name, warm_up=WARM_UP)


def decide_by_api(watch):
    for number in range(DECISIONS):
        lease = json.loads(watch.request("POST", "/api/v1/queue/next"))
        body = json.dumps(verdict(number) | {"seen": lease["seen"]})
        watch.request("POST", f"/api/v1/claims/{lease['claim']['id']}/decisions", body)
    watch.report("Decide and get the next claim, two API calls", requests_each=2, warm_up=WARM_UP)


def submit(watch, writer, library):
    for _ in range(200):
        watch.request("POST", "/api/v1/answers", json.dumps(answer(writer, library)))
    watch.report("Submit a five-claim answer")


def fetch(watch, path):
    for _ in range(12):
        watch.request("GET", path)
    watch.report(f"GET {path}", warm_up=2)
