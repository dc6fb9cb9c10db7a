"""Nobody sees text from a document that they may not read, by any route."""

import re
from itertools import product
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import get_resolver

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Role
from reviewer.accounts.people import change_person
from reviewer.jobs import outbox
from tests import workspace
from tests.answers.helpers import rolled_back, span_of
from tests.workspace import claim, expect, quoting

# Everything confidential holds a word that begins with "zq", and no request sends one.
SECRETS = ("title", "text", "question", "claim", "unknown", "note", "correction")
SECRET = re.compile(f"zq({'|'.join(SECRETS)})")
RULE = "Each director receives a bonus of zqtext."

SHOW_IT_TO_INSIDERS = {
    "answers/",
    "answers/<answer_id>/",
    "answers/decisions/<decision_id>/undo/",
    "api/v1/answers",
    "api/v1/answers/<answer_id>",
    "api/v1/answers/check",
    "api/v1/cases/export",
    "api/v1/claims/<claim_id>/decisions",
    "api/v1/claims/<claim_id>/lease",
    "api/v1/documents",
    "api/v1/documents/<key>/versions/<number>",
    "api/v1/queue/next",
    "api/v1/search",
    "cases/",
    "cases/export/",
    "library/",
    "library/<key>/",
    "library/<key>/versions/<number>/",
    "library/<key>/history/",
    "library/<key>/manage/",
    "library/<key>/title/",
    "library/<key>/review-by/",
    "library/<key>/withdraw/",
    "library/<key>/reinstate/",
    "library/<key>/groups/",
    "library/<key>/versions/<number>/find/",
    "library/<key>/versions/<number>/set-aside/",
    "library/<key>/versions/<number>/original/",
    "library/<key>/versions/<number>/void/",
    "library/add/",
    "library/add/documents/",
    "api/v1/documents/<key>",
    "api/v1/documents/<key>/versions/<number>/original",
    "api/v1/documents/<key>/versions/<number>/set-aside",
    "api/v1/uploads",
    "api/v1/uploads/<file_id>",
    "queue/",
    "review/",
    "review/claims/<claim_id>/",
    "review/claims/<claim_id>/decide/",
    "review/claims/<claim_id>/evidence/",
    "review/claims/<claim_id>/options/",
    "review/claims/<claim_id>/skip/",
    "review/decisions/<decision_id>/undo/",
    "review/claims/<claim_id>/unskip/",
    "review/unskip/",
    "",
}
SHOW_NO_TEXT = {
    "account/",
    "account/inactive/",
    "account/link/<secret>/",
    "account/sign-in/",
    "account/sign-out/",
    "account/welcome/<secret>/",
    "api/v1/",
    "api/v1/claims/<claim_id>/skip",
    "api/v1/decisions/<decision_id>/undo",
    "api/v1/openapi.json",
    "api/v1/telemetry",
    "healthz",
    "queue/count/",
    "insights/",
    "jobs/",
    "jobs/<job_id>/retry/",
    "library/add/files/",
    "library/add/files/<file_id>/choice/",
    "library/add/files/<file_id>/discard/",
    "library/add/publish/",
    "library/add/discard/",
    "api/v1/uploads/<file_id>/choice",
    "api/v1/uploads/<file_id>/publish",
    "api/v1/documents/<key>/groups",
    "api/v1/documents/<key>/versions/<number>/void",
    "library/<key>/versions/<number>/printed/",
    "library/<key>/versions/<number>/pages/<page>.jpg",
    "api/v1/documents/<key>/versions/<number>/boxes",
    "api/v1/documents/<key>/versions/<number>/pages/<page>",
    "review/claims/<claim_id>/renew/",
}


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


@pytest.fixture
def world(travel):
    workspace.document("pay", f"# Pay zqtitle\n\n{RULE}\n", groups=["hr"])
    version = workspace.document("pay", f"# Pay zqtitle\n\n{RULE} Ask. ~~zqtext~~\n", groups=["hr"])
    payroll = workspace.assistant("payroll", groups=["hr"], user_groups=["hr"], mode="observe")
    helpdesk = workspace.assistant("helpdesk", mode="observe")
    insider = workspace.person("insider", *Role, groups=["compliance", "hr"])
    outsider = workspace.person("outsider", *Role)
    told = {"question": "A bonus zqquestion?", "unknowns": ["zqunknown"]}
    rule = quoting(RULE, "pay")

    cited = payroll.submit(*[claim("It is zqclaim.", rule)] * 3, **told)
    matched = payroll.submit(
        claim("It is zqclaim.", {"source": "1"}), sources=[{"id": "1", "text": RULE}], **told
    )
    forbidden = workspace.assistant("prying", mode="observe").submit(claim("zqclaim", rule), **told)
    # The outsider could see this one, and worked on it, until restricted evidence was attached.
    narrowed = payroll.submit(*[claim("It is zqclaim.")] * 3, **told)
    own_decision = outsider.reject(narrowed["claims"][0])
    lease = outsider.lease(narrowed["claims"][1])
    why = {"correction": "zqcorrection", "note": "zqnote"}
    decisions = [
        own_decision,
        insider.reject(narrowed["claims"][2], citations=[rule], **why),
        insider.reject(cited["claims"][0], **why),
        workspace.person("colleague", "reviewer", groups=["compliance", "hr"]).decide(
            cited["claims"][1], "escalate", note="zqnote"
        ),
    ]
    # This one is open to the outsider, but its assistant and its asker could cite the document.
    public = payroll.submit()

    # Both have a file waiting that looks like the restricted document.
    staged = [
        expect(
            202, member.api.post("/api/v1/uploads", {"file": SimpleUploadedFile("pay.md", text)})
        )
        for member, text in [
            (insider, RULE.encode()),
            (outsider, b"Each director receives a bonus of it."),
        ]
    ]
    outbox.run_due()

    answers = [cited, matched, forbidden, narrowed]
    claims = [*cited["claims"], matched["claims"][0], forbidden["claims"][0], lease["claim"]]
    return SimpleNamespace(
        insiders=(insider, payroll),
        outsiders=(outsider, helpdesk),
        span=span_of(insider, "bonus")["span"],
        version=version.id,
        seen=lease["seen"],
        values={
            "answer_id": [answer["id"] for answer in [*answers, public]],
            "claim_id": [each["id"] for each in [*claims, *public["claims"]]],
            "decision_id": [decision["id"] for decision in decisions],
            "key": ["pay"],
            "number": [1, 2],
            "file_id": [each["id"] for each in staged],
            "page": [1],
            "job_id": [1],
            "secret": ["none"],
        },
    )


def paths(route, world):
    names = re.findall(r"<(\w+)>", route)
    for values in product(*(world.values[name] for name in names)):
        template = "/" + route.replace("<", "{").replace(">", "}")
        yield template.format(**dict(zip(names, values, strict=True)))


def queries(route, world):
    if route.endswith("/options/"):
        return ["", "?q=bonus", f"?version={world.version}"]
    if route.endswith("/evidence/"):
        return ["", f"?evidence={world.span}"]
    if route.endswith("/find/"):
        return ["?q=bonus"]
    if route.endswith("add/documents/"):
        return ["?key=pay"]
    if "<" in route:
        return [""]
    return ["", "?q=bonus", "?document=pay", "?q=bonus&document=pay"]


def calls(route, world, person, assistant):
    """Each way to call a route, with a body that asks for the restricted text if it takes one."""
    spans = [{"span": world.span}]
    decision = {"verdict": "accept", "seen": world.seen}
    if route.startswith("api/"):
        body = decision | {"citations": spans}
        if route.startswith("api/v1/answers"):
            body = {"question": "Why?", "claims": [claim("So.", *spans, quoting("bonus", "pay"))]}
        for client in (person.api, assistant.api):
            yield client.get
            yield lambda url, c=client: c.post(url, body, content_type="application/json")
        if route.startswith("api/v1/documents/"):
            yield lambda url: person.api.patch(url, {"withdrawn": True}, "application/json")
            yield lambda url: person.api.put(url, {"groups": ["everyone"]}, "application/json")
    else:
        form = decision | {"evidence": world.span, "key": "pay", "groups": "everyone"}
        yield lambda url: person.pages.get(url, follow=True)
        yield lambda url: person.pages.post(
            url, form | {"file": SimpleUploadedFile("pay.txt", b"")}, follow=True
        )


def walk(world, person, assistant):
    """The secrets that each route showed."""
    shown = {}
    for route in sorted(set(routes(get_resolver().url_patterns))):
        shown[route] = set()
        for path, query in product(paths(route, world), queries(route, world)):
            for call in calls(route, world, person, assistant):
                with rolled_back():
                    response = call(path + query)
                    content = f"{response.headers}{response.getvalue().decode()}"
                assert response.status_code < 500
                shown[route].update(SECRET.findall(content))
                if route == "account/sign-out/":
                    person.pages.force_login(person.actor)
    return {route: secrets for route, secrets in shown.items() if secrets}


def test_every_route_is_accounted_for():
    """For a new route, teach `world` and `calls` to make it show what it can, then list it."""
    assert set(routes(get_resolver().url_patterns)) == SHOW_IT_TO_INSIDERS | SHOW_NO_TEXT


def test_no_route_shows_restricted_text_to_an_outsider_with_every_role(world):
    assert walk(world, *world.outsiders) == {}


def test_the_same_walk_shows_an_insider_all_of_it(world):
    shown = walk(world, *world.insiders)
    assert shown.keys() >= SHOW_IT_TO_INSIDERS
    assert set().union(*shown.values()) == set(SECRETS)


def test_no_count_includes_what_an_outsider_may_not_see(world):
    outsider, _ = world.outsiders
    figures = expect(200, outsider.get("/telemetry"))
    assert (figures["answers"], figures["claims"], figures["rejected"]) == (1, 1, 0)
    assert (figures["reasons"], figures["violations"]) == ({}, {})


def test_leaving_a_group_takes_effect_at_once(world):
    insider, _ = world.insiders
    assert SECRET.search(insider.pages.get("/review/").text)
    change_person(actor=OPERATOR, person=insider.actor, groups=["compliance"])
    for path in ("/review/", "/answers/", "/queue/", "/cases/", "/library/"):
        assert not SECRET.search(insider.pages.get(path).text)
