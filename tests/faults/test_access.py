"""Each role against each route, and no restricted text by any of them."""

import re
from itertools import product

import pytest
from django.test import Client, override_settings

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.models import Person
from reviewer.accounts.people import change_person
from reviewer.site import schema
from tests.accounts.provider import running_provider
from tests.answers.helpers import rolled_back
from tests.approval.pages import trays, words
from tests.faults.access.calls import API, Call, api_operations, routes
from tests.faults.access.table import ANYONE, ASSISTANT, FIRST_ACCOUNT, NO_ONE, PEOPLE, TABLE
from tests.faults.access.world import SECRET, SECRETS, build
from tests.jobs.receiver import receiving
from tests.workspace import expect

pytestmark = pytest.mark.django_db

OWN_ACCOUNT_AND_VERIFY = re.compile(r"/account/|/people/{me}/tokens|^/audit/$|/verifications$")
# Any other POST must change something, which shows that its body is valid.
STORE_NOTHING = re.compile(r"^/account/(sign-|code|authenticator)|/(check|preview)$")
# Every other GET must show an insider something restricted, or walking it would prove nothing.
SHOW_NO_TEXT = re.compile(
    r"""
    ^(/api/v1)?/(healthz|readyz|metrics|openapi|$|start|ask|queue$|telemetry$|telemetry/checker)
    | ^(/api/v1)?/(account|me|admin|people|invitations|groups|sign-in|webhooks|jobs)
    | /slip/ | /fate/ | /count/ | /assignment | /tokens | /verification | /report | /rows
    | /counts/ | /extent/ | /drift/ | /snapshots/{snapshot}$ | /periods/ | /retention/assistants/
    | /retention/requester/
    """,
    re.VERBOSE,
)
# A call whose address names one of these must look, to the outsider, as if it were missing.
RESTRICTED = re.compile(
    r"""
    /(pay|slip|payroll)(/|$|\?)
    | /{(staged|import|imported|assistant|snapshot|run|baseline|asking|stopped|hold)}
    | ={(snapshot|earlier|baseline)}
    """,
    re.VERBOSE,
)
RESTRICTED_IN_A_BODY = re.compile(
    "'(hr|pay|payroll|private|{(assistant|case|claim_of_asked|retired|hold)})'"
)


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        assert schema.is_current()  # Lists the migrations before the provider's app is added.
    with (
        receiving() as receiver,
        running_provider(),
        override_settings(WEBHOOK_PRIVATE_HOSTS=["127.0.0.1"]),
        django_db_blocker.unblock(),
        rolled_back(),
    ):
        yield build(receiver)


def test_every_route_is_in_the_table(world):
    listed = {call.operation(world.names) for call in TABLE}
    assert set(routes()) - {route for _, route in listed} == set()
    assert api_operations() - listed == set()


def test_a_page_does_nothing_by_a_method_that_the_table_lacks(world):
    listed = {call.operation(world.names) for call in TABLE}
    pages = {call.operation(world.names)[1]: call for call in TABLE if not call.is_api}
    for route, call in pages.items():
        for method in {"GET", "POST"} - {x for x, its_route in listed if its_route == route}:
            outcome = Call(method, call.path, NO_ONE).make(world, world.insider.pages)
            assert not outcome.written, (method, route)
            assert method == "POST" or outcome.status == 405, route


@pytest.mark.parametrize("caller", sorted(ANYONE | FIRST_ACCOUNT))
def test_each_caller_may_use_what_the_table_says_and_nothing_else(world, caller):
    member, faults = None, []
    if caller in PEOPLE | FIRST_ACCOUNT:
        member = world.insider
        Person.objects.filter(pk=member.actor.pk).update(roles=caller.split("+"))
        api, pages = member.api, member.pages
    else:
        api = pages = world.payroll.api if caller == "assistant" else Client()

    for call in TABLE:
        outcome = call.make(world, api if call.is_api else pages, member)
        if fault := fault_in(call, caller, outcome):
            faults.append(f"{call} {fault} ({outcome.status})")
    assert not faults, "\n".join(faults)


def fault_in(call, caller, outcome):
    changes = outcome.written or outcome.events
    if not call.who & {caller, *caller.split("+")}:
        if not outcome.is_refused:
            return "is not refused"
        if SECRET.search(outcome.content):
            return "is refused, but shows text"
        return changes and f"is refused, but changes {changes}"
    if outcome.is_refused or outcome.status >= 400:
        return "is refused"
    if caller == "auditor" and changes and not OWN_ACCOUNT_AND_VERIFY.search(call.path):
        return f"lets an auditor change {changes}"
    if call.method != "GET" and not changes and not STORE_NOTHING.search(call.path):
        return "does nothing, so its body may be invalid"
    return None


def variants(call, world, own):
    """As in the table; with the caller's own things; with each other answer, claim or decision."""
    yield {}
    if any(f"{{{name}}}" in f"{call.path}{call.body}" for name in own):
        yield own
    for kind in (world.answers, world.claims, world.decisions):
        for name in set(re.findall(r"{(\w+)}", call.path)) & kind.keys():
            yield from (own | {name: other} for other in set(kind.values()) - {kind[name]})


def walk(world, call, member, assistant, own):
    """Each way of making one call: the names that were put in its place, and what came of it."""
    callers = [] if call.who == ASSISTANT else [member]
    if call.is_api and "assistant" in call.who:
        callers.append(assistant)
    for names, caller in product(variants(call, world, own), callers):
        yield names, call.make(world, caller.api if call.is_api else member.pages, member, **names)


def names_something_restricted(call, world, names):
    address, path = call.path.partition("?")[0], call.path
    for name in names.keys() & world.outsiders_own.keys():
        path = path.replace(f"{{{name}}}", "own")
    hidden = world.answers | world.claims | world.decisions
    ids = {value for name, value in hidden.items() if "public" not in name}
    return RESTRICTED.search(path) or ids & set(address.format(**world.names | names).split("/"))


def test_no_route_shows_restricted_text_to_an_outsider_with_every_role(world):
    faults = []
    for call in TABLE:
        for names, outcome in walk(
            world, call, world.outsider, world.helpdesk, world.outsiders_own
        ):
            # An admin may point a webhook at any assistant, and so knows their names.
            known = {"assistant"} if call.path.startswith("/webhooks/") else set()
            if secrets := set(SECRET.findall(outcome.content)) - known:
                faults.append(f"{call} {names} shows {secrets}")
            missing = 409 if call.path.endswith("/renew/") else 404
            is_as_if_missing = outcome.status == missing and not outcome.written
            if names_something_restricted(call, world, names) and not is_as_if_missing:
                faults.append(f"{call} {names} gives {outcome.status}, changing {outcome.written}")
    assert not faults, "\n".join(faults)


def test_an_outsider_changes_nothing_by_naming_something_restricted_in_a_body(world):
    outsider, own = world.outsider, {x: world.outsiders_own[x] for x in ("seen", "staged")}
    for call in TABLE:
        if RESTRICTED_IN_A_BODY.search(str(call.body)):
            client = outsider.api if call.is_api else outsider.pages
            assert not call.make(world, client, **own).written, str(call)


def test_the_same_walk_shows_an_insider_all_of_it(world):
    shown = {}
    for call in TABLE:
        if call.method == "GET" and not SHOW_NO_TEXT.search(call.path):
            outcomes = walk(world, call, world.insider, world.payroll, {})
            secrets = (set(SECRET.findall(outcome.content)) for _, outcome in outcomes)
            shown[str(call)] = next(filter(None, secrets), set())
    assert [call for call, secrets in shown.items() if not secrets] == []
    assert set().union(*shown.values()) == SECRETS


def test_a_passage_that_was_offered_but_not_cited_is_left_out_for_an_outsider(world):
    path = f"/answers/{world.answers['public_draft']}/offered"
    assert SECRET.search(str(expect(200, world.insider.get(path))))
    assert not SECRET.search(str(expect(200, world.outsider.get(path))))


def test_no_count_includes_what_an_outsider_may_not_see(world):
    """They may see three answers of one claim each. Two are waiting, and one was rejected."""
    outsider = world.outsider
    figures = expect(200, outsider.get("/telemetry"))
    assert (figures["answers"], figures["claims"], figures["rejected"]) == (3, 3, 1)
    assert (figures["reasons"], figures["violations"]) == ({"condition_omitted": 1}, {})
    assert outsider.pages.get("/queue/count/").text == "2"
    assert trays(outsider) == {"Waiting for you": 2, "New claims": 2}
    assert re.findall(r"\d+", words(outsider.pages.get("/cases/stale/count/"))) == ["1"]
    counts = expect(200, outsider.get("/cases/counts"))
    assert counts == {"cases": 1, "positive": 0, "left_out": 0, "stale": 0, "tags": {}}
    assert expect(200, outsider.get("/snapshots/shared"))["cases"] == 1
    diff = expect(200, outsider.get("/snapshots/shared/diff", since="shared-before"))
    assert not any(diff["counts"].values())
    run = expect(200, outsider.get(f"/runs/{world.outsiders_own['run']}"))
    assert (run["cases"], run["judged"], sum(run["outcomes"].values())) == (1, 1, 1)
    assert expect(200, outsider.get("/telemetry/claims", measure="answer"))["count"] == 3
    releasable = expect(200, outsider.get("/releasable"))
    assert (releasable["results"], releasable["withheld"]) == ([], 0)
    checker = expect(200, outsider.get("/telemetry/checker", show="false_alarms"))
    assert checker["disagreements"] == []


def test_to_an_outsider_a_filter_on_something_restricted_is_one_on_nothing(world):
    names = world.names
    for path, name, restricted, missing in [
        ("/telemetry/claims?measure=passage", "label", names["passage"], "0" * 16),
        ("/telemetry/claims?measure=passage", "document", names["document"], 10**9),
        ("/telemetry/claims?measure=answer", "assistant", "zqassistant", "nobody"),
        ("/cases?", "like", names["case"], names["missing_claim"]),
        ("/cases/counts?", "tag", "zqtag", "nothing"),
        ("/cases/counts?", "q", "zqcorrection", "nothing"),
        ("/cases/counts?", "document", "pay", "nothing"),
        ("/runs?", "snapshot", "private", "nothing"),
    ]:
        for member in (world.outsider, world.insider):
            one, other = (member.api.get(f"{API}{path}&{name}={x}") for x in (restricted, missing))
            assert (one.text == other.text) == (member is world.outsider), (path, name)


def test_metrics_name_nothing(world, settings):
    settings.METRICS_TOKEN = "a token"
    assert world.insider.api.get("/metrics").status_code == 401
    reply = Client().get("/metrics", headers={"Authorization": "Bearer a token"})
    assert "claimdesk_" in reply.text and not SECRET.search(reply.text)


def test_leaving_a_group_takes_effect_at_once(world):
    insider = world.insider
    results = ("/insights/sources/", "/snapshots/shared/", "/runs/", "/retention/")
    assert all(SECRET.search(insider.pages.get(path).text) for path in ("/review/", *results))
    change_person(actor=OPERATOR, person=insider.actor, groups=["compliance"])
    for path in ("/review/", "/answers/", "/queue/", "/cases/", "/library/", *results):
        assert not SECRET.search(insider.pages.get(path).text)
