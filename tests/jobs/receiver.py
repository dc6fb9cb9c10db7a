"""A webhook receiver on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from standardwebhooks import Webhook


class Heard(NamedTuple):
    path: str
    headers: dict
    body: bytes

    def verified(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.heard.append(Heard(self.path, dict(self.headers), body))
        with suppress(OSError):
            self.server.reply(self)

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hooks"
        self.heard = []
        self.closing = threading.Event()
        self.replies(204)

    def replies(self, status, headers=None):
        def reply(handler):
            handler.send_response(status, "Private words")
            for name, value in (headers or {}).items():
                handler.send_header(name, value)
            handler.end_headers()

        self.reply = reply

    def hangs(self):
        self.reply = lambda handler: self.closing.wait()

    def streams(self, start, forever):
        def reply(handler):
            handler.wfile.write(start)
            while forever and not self.closing.wait(0.01):
                handler.wfile.write(forever)

        self.reply = reply


@contextmanager
def receiving(tls=None):
    with Receiver() as receiver:
        if tls:
            receiver.socket = tls.wrap_socket(receiver.socket, server_side=True)
        threading.Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield receiver
        finally:
            receiver.closing.set()
            receiver.shutdown()
