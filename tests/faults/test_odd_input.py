"""Markup stays text on every page, and no odd value breaks a route. They share a costly world.

Odd values are huge numbers, NUL, half a surrogate pair and the ends of time, in each field of each
route. A seeded sample is tried: a few, or with CLAIMDESK_TEST_ODD_VALUES=N up to N of all.
"""

import json
import os
import traceback
from io import BufferedReader, BytesIO
from random import Random

import pytest
from django.core.cache import cache
from django.test import override_settings

from reviewer.intake.inputs import AnswerIn
from reviewer.intake.jsonl import read_as_it_looks, read_jsonl
from reviewer.site import schema
from tests.accounts.provider import running_provider
from tests.answers.helpers import rolled_back
from tests.faults.access.table import TABLE
from tests.faults.access.world import build
from tests.faults.oddities import INTERNALS, TEXTS, VALUES, places, send
from tests.faults.planting import MARKUP, plant
from tests.faults.walking import Page, walk
from tests.intake import sheets
from tests.jobs.receiver import receiving
from tests.workspace import claim

TRIALS = int(os.environ.get("CLAIMDESK_TEST_ODD_VALUES", 0))
LIKELIEST = (str(2**63), 2**63, "a\0b")
# Pages name a source by its title, and the gate does not repeat a name that it cannot find.
NEVER_SHOWN = {"sourceid", "nodocument", "nosource"}


@pytest.fixture(scope="module")
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, receiver):
    with django_db_blocker.unblock():
        assert schema.is_current()  # Lists the migrations before the provider's app is added.
    with (
        running_provider(),
        override_settings(WEBHOOK_PRIVATE_HOSTS=["127.0.0.1"]),
        django_db_blocker.unblock(),
        rolled_back(),
    ):
        yield build(receiver)


@pytest.fixture
def planted(db, world, receiver):
    yield plant(world, receiver)
    world.restore_files()


def fault_in(place, value, world):
    cache.clear()  # Or the limits on attempts would answer instead.
    try:
        replies = send(place, value, world)
    except Exception as error:
        ours = [x for x in traceback.extract_tb(error.__traceback__) if "site-pack" not in x[0]]
        return f"{error!a:.100} at {ours[-1].filename}:{ours[-1].lineno}"
    for reply, text in replies:
        if reply.status_code >= 500:
            return f"status {reply.status_code}"
        if reply.status_code >= 400 and (found := INTERNALS.search(text)):
            return f"says {text[max(found.start() - 40, 0) : found.end() + 40]!a}"
    return None


@pytest.mark.django_db
def test_no_odd_value_breaks_a_route_or_shows_its_workings(world):
    random, faults = Random(0), {}
    calls = TABLE if TRIALS else random.sample(TABLE, 30)
    unique = {(x.call.operation(world.names), *x[1:]): x for c in calls for x in places(c, world)}
    trials = [(x, value) for x in unique.values() for value in (VALUES if x.is_json else TEXTS)]
    random.shuffle(trials)
    trials.sort(key=lambda trial: trial[1] not in LIKELIEST)
    for place, value in trials[: TRIALS or 100]:
        if fault := fault_in(place, value, world):
            faults.setdefault(f"{place}: {fault}", f"{value!a:.30}")
    assert not faults, "\n".join(f"{fault}, given {value}" for fault, value in faults.items())


def test_planted_markup_is_shown_as_text_on_every_page(world, planted):
    client = world.insider.pages
    listed = [x.path.format(**world.names) for x in TABLE if x.method == "GET" and not x.is_api]
    shown, drawn, faults = set(), set(), {}
    for address, response, page in walk(client, [*planted.addresses, *listed]):
        assert response.status_code < 500, address
        shown |= page.shown
        drawn.update(page.drawn)
        if page.faults:
            faults[address] = page.faults[0]
    assert not faults
    assert planted.fields - shown == NEVER_SHOWN
    assert {"model", "prompt"} <= drawn


@pytest.mark.django_db
def test_markup_in_an_address_or_a_form_comes_back_as_text(world):
    echoed = 0
    pages = Random(0).sample([call for call in TABLE if not call.is_api], 15)
    for place in (place for call in pages for place in places(call, world)):
        for reply, text in send(place, f"typed{MARKUP}", world):
            page = Page(text if "html" in reply.get("Content-Type", "") else "")
            assert not page.faults, str(place)
            echoed += "typed" in page.shown
    assert echoed


@pytest.mark.django_db
def test_the_name_of_a_group_or_a_snapshot_cannot_hold_markup(world):
    for path in ("/groups", "/snapshots"):
        for character in "<>\"'":
            assert world.insider.post(path, {"name": f"a{character}"}).status_code == 422


@pytest.mark.django_db
@pytest.mark.parametrize(
    "url",
    ["javascript:zz//https://a", " javascript:zz", "JavaScript://https://a", "data:,zz", "//a.b"],
)
def test_a_source_has_a_web_address_or_none_however_it_arrives(url):
    def addresses(url):
        cited = {"type": "url_citation", "url": url, "start_index": 0, "end_index": 3}
        said = {"type": "output_text", "text": "So.", "annotations": [cited]}
        found = {"page_content": "So.", "metadata": {"url": url, "source": url}}
        lines = [
            {"claims": [claim("So.", {"url": url})]},
            {"text": "So [1].", "sources": [{"id": "1", "text": "So.", "url": url}]},
            {"response": {"output": [{"type": "message", "content": [said]}]}},
            {"response": {"answer": "So.", "context": [found]}},
        ]
        file = "\n".join(json.dumps({"question": "Why?"} | line) for line in lines).encode()
        read = [x for _, x in read_jsonl(BufferedReader(BytesIO(file)), read_as_it_looks)]
        read += sheets.read([["Question", "Answer", "Link"], ["Why?", "So.", url]]).values()
        return [
            {x.url for x in (*answer.sources, *answer.all_claims[0].citations)} - {None, ""}
            for answer in read
            if isinstance(answer, AnswerIn)
        ]

    assert addresses("https://example.com/a") == [{"https://example.com/a"}] * 5
    assert not any(addresses(url))
