"""Each call of the access table again, with one value in its address, query or body made odd."""

import json
import re
from contextlib import contextmanager
from copy import deepcopy
from functools import cache
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import parse_qsl, quote, urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import QueryDict
from django.test.client import BOUNDARY, encode_multipart
from django.urls import resolve

from reviewer.site.api import api
from tests.answers.helpers import rolled_back
from tests.faults.access.calls import _filled, _plain

# What gives away that a message was not written for people.
INTERNALS = re.compile(
    r"instance of|<class |Traceback|function-(after|before|wrap)|\b(list|dict|literal|enum)\["
    r"|constrained-|\b[A-Z][a-z]+(In|Out|Error|Filter|Params)\b|\bint\(\)|object has no"
)
SURROGATE = "a\ud800b"
TEXTS = [
    *(str(2**31), str(2**63), str(-(2**63) - 1), "9" * 5000, "-1", "0", "²", "1e999"),
    *("a\0b", SURROGATE, "", " ", "x" * 300, "a\nb", "%_\\'\"["),
    *("0001-01-01", "9999-12-31", "0001-01-01T00:00+23:00", "9999-12-31T23:59:59-23:00"),
]
VALUES = [*TEXTS, 2**31, 2**63, -1, 1e300, None, True, [], {}, [[]], ["a\0b"], [2**63]]


class Place(NamedTuple):
    call: object
    where: str  # "path", "query" or "body".
    name: str

    def __str__(self):
        return f"{self.call} {self.where} {self.name}"

    @property
    def is_json(self):
        return self.where == "body" and self.call.is_api and "file" not in self.call.body


def places(call, world):
    """A page's fields are those that its view looks for, and the API's those that it describes."""
    address, _, query = call.path.format(**world.names).partition("?")
    match = resolve(address)
    found = {"path": {str(x) for x in match.kwargs.values()}, "query": {*dict(parse_qsl(query))}}
    found["body"] = set(call.body)
    if call.is_api:
        operation = _operations().get((call.method, _plain(match.route)), {"parameters": []})
        found["query"] |= {x["name"] for x in operation["parameters"] if x["in"] == "query"}
        for content in operation.get("requestBody", {}).get("content", {}).values():
            found["body"] |= _properties(content["schema"])
    else:
        with _noting_lookups() as names:
            send(Place(call, "", ""), None, world)
        found["query" if call.method == "GET" else "body"] |= names - {"csrfmiddlewaretoken"}
    if "/webhooks" in call.path:
        found["body"].discard("url")  # It would be looked up.
    return [Place(call, where, name) for where in found for name in sorted(found[where])]


def send(place, value, world):
    """Gives the reply, and those that it redirects to. Leaves the world as it was."""
    call, member = place.call, world.insider
    caller = world.payroll if call.who == {"assistant"} else member
    client = caller.api if call.is_api else member.pages
    cookies = deepcopy(client.cookies)
    try:
        with rolled_back():
            if call.first:
                call.first(member)
            replies = [client.generic(call.method, *_request(place, value, world.names))]
            while re.match("/(?!/)", address := replies[-1].get("Location", "")):
                replies.append(client.get(address))
            return [(x, x.getvalue().decode(errors="replace")) for x in replies]
    finally:
        client.cookies = cookies
        world.restore_files()


def _request(place, value, names):
    call = place.call
    address, _, query = call.path.format(**names).partition("?")
    query, body = dict(parse_qsl(query)), _filled(call.body, names)
    filename, content = body.pop("file") if isinstance(body.get("file"), tuple) else (None, None)
    if place.where == "path":
        segment = rf"(?<=/){re.escape(place.name)}(?=[/.]|$)"
        address = re.sub(segment, quote(value, errors="surrogatepass"), address)
    elif place.where == "query":
        query[place.name] = value
    elif place.where == "body" and filename and place.name == "file":
        filename = f"{value.replace(SURROGATE, '')}{filename}"
    elif place.where == "body":
        body[place.name] = value
    address += f"?{urlencode(query, errors='surrogatepass')}"
    if call.method in ("GET", "DELETE"):
        return (address,)
    if call.is_api and not filename:
        return address, json.dumps(body), "application/json"
    kind = f"multipart/form-data; boundary={BOUNDARY}"
    if SURROGATE in body.values():  # A form can carry one only in such an encoding.
        body = {name: "a+2AA-b" if x == SURROGATE else x for name, x in body.items()}
        kind += "; charset=utf-7"
    files = {"file": SimpleUploadedFile(filename[-255:], content)} if filename else {}
    return address, encode_multipart(BOUNDARY, body | files), kind


@contextmanager
def _noting_lookups():
    names = set()

    def noting(method):
        def look_up(self, name, *rest, **options):
            names.add(name)
            return method(self, name, *rest, **options)

        return look_up

    methods = ("__getitem__", "__contains__", "getlist")
    with patch.multiple(QueryDict, **{x: noting(getattr(QueryDict, x)) for x in methods}):
        yield names


@cache
def _operations():
    paths = api.get_openapi_schema()["paths"]
    return {(x.upper(), _plain(path)): paths[path][x] for path in paths for x in paths[path]}


def _properties(schema):
    if name := schema.get("$ref", "").rpartition("/")[2]:
        schema = api.get_openapi_schema()["components"]["schemas"][name]
    choices = schema.get("anyOf", []) + schema.get("allOf", [])
    return set(schema.get("properties", ())).union(*map(_properties, choices))
