"""Making one call of the table, and seeing what it showed and changed."""

import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import get_resolver, resolve

from reviewer.ledger.models import Event
from reviewer.site.api import api
from tests.answers.helpers import rolled_back

API = "/api/v1"
WRITE = re.compile(r'\s*(?:INSERT (?:OR \w+ )?INTO|UPDATE|DELETE FROM) "?(\w+)')


class Outcome(NamedTuple):
    status: int
    is_refused: bool
    content: str
    written: set  # Names of tables, and "files".
    events: int


class Writes:
    """Wraps a connection, to note the tables whose rows change and are not rolled back."""

    def __init__(self):
        self.tables, self._at_savepoint = set(), {}

    def __call__(self, execute, sql, parameters, many, context):
        result, write = execute(sql, parameters, many, context), WRITE.match(sql)
        if write and (context["cursor"].rowcount or "RETURNING" in sql):
            self.tables.add(write[1])
        elif sql.startswith("SAVEPOINT"):
            self._at_savepoint[sql] = set(self.tables)
        elif sql.startswith("ROLLBACK TO "):
            self.tables = self._at_savepoint[sql.removeprefix("ROLLBACK TO ")]
        return result


@dataclass
class Call:
    method: str
    path: str
    who: set
    body: dict = field(default_factory=dict)
    first: Callable | None = None  # What a signed-in caller does beforehand.
    refusal: int = 403  # Or 401 without a token, or 404.

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def is_api(self):
        return self.path.startswith(API)

    def operation(self, names):
        path = self.path.format(**names).partition("?")[0]
        return self.method, _plain(resolve(path).route)

    def make(self, world, client, member=None, **names):
        """Follows redirects, which carry messages. Leaves the world and the client as found."""
        cookies, writes = deepcopy(client.cookies), Writes()
        with rolled_back():
            if self.first and member:
                self.first(member)
            events = Event.objects.count()
            with connection.execute_wrapper(writes):
                responses = [self._send(client, world.names | names)]
            is_sent_away = _goes_to(responses[0], "/account/sign-in/?next=")
            while _goes_to(responses[-1], "/") and not is_sent_away:
                responses.append(client.get(responses[-1].url))
            content = "".join(f"{x.headers}{_unpacked(x.getvalue())}" for x in responses)
            events = Event.objects.count() - events
        client.cookies = cookies
        written = writes.tables - {"django_session"}
        if world.restore_files():
            written.add("files")
        assert responses[-1].status_code < 500, self
        status = responses[-1 if self.method == "GET" else 0].status_code
        is_refused = is_sent_away or status in (401, 403, 404, self.refusal)
        return Outcome(status, is_refused, content, written, events)

    def _send(self, client, names):
        path, body = self.path.format(**names), _filled(self.body, names)
        send = getattr(client, self.method.lower())
        if self.method == "GET":
            return send(path)
        if "file" in body and isinstance(body["file"], tuple):
            return send(path, body | {"file": SimpleUploadedFile(*body["file"])})
        return send(path, body, "application/json") if self.is_api else send(path, body)


def _unpacked(content):
    """A workbook is a zip file, in which no word can be found until it is opened."""
    if content.startswith(b"PK\x03\x04"):
        with ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode("latin-1")


def _goes_to(response, prefix):
    return response.get("Location", "").startswith(prefix) and response.status_code == 302


def _filled(value, names):
    match value:
        case str():
            return value.format(**names)
        case list():
            return [_filled(each, names) for each in value]
        case (name, str(text)):
            return name, text.format(**names).encode()
        case dict():
            return {name: _filled(each, names) for name, each in value.items()}
    return value


def _plain(route):
    return re.sub(r"<[\w:]+>|{\w+}", "*", "/" + route.lstrip("/"))


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, route)
        else:
            yield _plain(route)


def api_operations():
    paths = api.get_openapi_schema()["paths"]
    return {(method.upper(), _plain(path)) for path in paths for method in paths[path]}
