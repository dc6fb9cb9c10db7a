"""Bodies past the limit, on both real servers."""

import json
import resource
import socket
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse

import pytest

from tests import servers
from tests.site.installation import CHECKOUT, Installation, Server
from tests.workspace import claim

MB = 2**20
JSON, UPLOAD = "application/json", "multipart/form-data; boundary=x"
OPENING = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'


@contextmanager
def gunicorn(installation):
    port = servers.free_port()
    installation.program = (sys.executable, "-m", "gunicorn")
    installation.env |= {"WEB_CONCURRENCY": "1", "PYTHONPATH": str(CHECKOUT)}
    options = ("--config", "python:reviewer.site.gunicorn", "--bind", f"127.0.0.1:{port}")
    log = installation.folder / "gunicorn.log"
    with log.open("w") as file, installation.start(*options, stdout=file, stderr=file) as process:
        servers.wait_until(lambda: servers.is_listening(port), 120)
        server = Server(process, port, log)
        assert server.get("/healthz").status == 200
        yield server


@contextmanager
def no_file_over(size):
    """For the processes that start meanwhile."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def unfinished(server, path, headers, pieces=()):
    """The reply to a request whose body never ends."""
    lines = [f"POST {path} HTTP/1.1", "Host: 127.0.0.1", *map(": ".join, headers.items())]
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as client:
        client.sendall("\r\n".join([*lines, "", ""]).encode())
        for piece in pieces:
            client.sendall(b"%x\r\n%b\r\n" % (len(piece), piece))
        with HTTPResponse(client) as reply:
            reply.begin()
            return reply.status, reply.read().decode()


def finished(server, path, headers, body):
    """Sends all of it before reading. An iterator goes in chunks."""
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as client:
        client.request("POST", path, body, headers)
        reply = client.getresponse()
        return reply.status, reply.read().decode()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("serving", [Installation.serving, gunicorn], ids=["waitress", "gunicorn"])
def test_a_body_past_the_limit_is_refused_before_it_ends(serving, helpdesk, tmp_path):
    token = {"Authorization": f"Bearer {helpdesk.token}"}
    answers, documents = "/api/v1/answers", "/api/v1/documents"

    def assert_refused(reply, limit):
        assert reply[0] == 413
        assert f"larger than the limit of {limit} MB" in reply[1]

    with no_file_over(110 * MB), serving(Installation.on_test_database(tmp_path)) as server:
        for path, kind, limit in [
            (answers, JSON, 10),
            (documents, UPLOAD, 100),
            ("/account/sign-in/", "application/x-www-form-urlencoded", 10),
            ("/library/add/files/", UPLOAD, 100),
        ]:
            for length in ((limit + 2) * MB, 10**15):
                stated = token | {"Content-Type": kind, "Content-Length": str(length)}
                assert_refused(unfinished(server, path, stated), limit)
            assert_refused(unfinished(server, path, stated | {"Expect": "100-continue"}), limit)

        for path, kind, limit in [(answers, JSON, 10), (documents, UPLOAD, 100)]:
            chunked = token | {"Content-Type": kind, "Transfer-Encoding": "chunked"}
            pieces = [OPENING, *[b" " * MB] * (limit + 3)]
            assert_refused(unfinished(server, path, chunked, pieces), limit)

        # More than the server may write to a file, from a client that reads only afterwards.
        headers = token | {"Content-Type": JSON}
        stated = headers | {"Content-Length": str(120 * MB)}
        for sent in (stated, headers):
            assert_refused(finished(server, answers, sent, iter([b" " * MB] * 120)), 10)

        body = json.dumps({"question": "May I?", "claims": [claim()]}).encode().ljust(10 * MB)
        assert finished(server, answers, headers, iter([body[:9], body[9:]]))[0] == 201
        assert finished(server, answers, headers, body)[0] == 201
    assert "Traceback" not in server.log.read_text()
