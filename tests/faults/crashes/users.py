"""People and scripts at work over HTTP. Each sends again whatever was not confirmed."""

import json
import random
import re
import threading
import time
from collections import Counter
from contextlib import closing
from html import unescape
from http.client import HTTPConnection, HTTPException
from itertools import count
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.faults.crashes import material
from tests.faults.crashes.sites import PATIENCE
from tests.site.installation import Reply

CSRF = "c" * 32
FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": CSRF}
CLAIM_ON_SCREEN = re.compile(r'/claims/([\w-]+)/decide/.*?name="seen" value="([^"]+)"', re.DOTALL)


class Client:
    def __init__(self, site, headers):
        self.port, self.headers = site.port, headers
        self.setbacks = Counter()  # By what it was told, if anything.
        self.is_abandoned = False

    def send_once(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as http:
            http.request(method, path, body, self.headers | (headers or {}))
            response = http.getresponse()
            return Reply(response.status, response.read().decode())

    def send(self, *request):
        """Until it has an answer. Notes whether a try that failed may have been saved anyway."""
        self.was_in_doubt = False
        deadline = time.monotonic() + PATIENCE
        while not self.is_abandoned and time.monotonic() < deadline:
            began = time.monotonic()
            try:
                reply = self.send_once(*request)
            except ConnectionRefusedError:
                self.setbacks["refused"] += 1
            except (OSError, HTTPException):
                self.setbacks["cut off"] += 1
                self.was_in_doubt = True
            else:
                if reply.status < 500:
                    self.seconds_taken = time.monotonic() - began
                    return reply
                assert reply.status == 503, (request[:2], reply)
                assert "✓ Saved" not in reply.text
                self.setbacks["503"] += 1
                self.was_in_doubt |= "nothing was saved" not in reply.text
            time.sleep(0.5)
        raise AssertionError(f"No answer to {request[:2]}")


class Script(Client):
    def __init__(self, site, name):
        super().__init__(site, {"Authorization": f"Bearer {site.keys[name]}"})

    def get(self, path):
        return self.send("GET", f"/api/v1{path}").json()

    def post(self, path, body):
        headers = {"Content-Type": "application/json"}
        return self.send("POST", f"/api/v1{path}", json.dumps(body), headers)

    def upload(self, path, filename, text, **fields):
        file = SimpleUploadedFile(filename, text.encode())
        body = encode_multipart(BOUNDARY, {**fields, "file": file})
        reply = self.send("POST", f"/api/v1{path}", body, {"Content-Type": MULTIPART_CONTENT})
        assert reply.status < 300, reply
        return reply.json()


class User(threading.Thread):
    """Does one `step` after another, and keeps what was confirmed as saved."""

    def __init__(self, name, client):
        super().__init__(name=name, daemon=True)
        self.client, self.saved, self.error = client, [], None
        self.is_saving, self.is_stopping, self.hurried = False, False, threading.Event()
        self.chance = random.Random(name)

    def run(self):
        try:
            for number in count():
                self.hurried.clear()
                if self.is_stopping:
                    return
                self.step(number)
                # On a slow machine they read more slowly too, or no job would get its turn.
                slowness = min(20 * self.client.seconds_taken, 20)
                self.hurried.wait(self.chance.uniform(0, 1) + slowness)
        except Exception as error:
            self.error = error

    def stop(self):
        self.is_stopping = True
        self.hurried.set()


class Reviewer(User):
    def __init__(self, site, name):
        cookies = f"sessionid={site.keys[name]}; csrftoken={CSRF}"
        super().__init__(name, Client(site, {"Cookie": cookies, "HX-Request": "true"}))
        self.screen = ""

    def step(self, number):
        if not (shown := CLAIM_ON_SCREEN.search(self.screen)):
            reply = self.client.send("GET", "/review/")
            assert reply.status == 200, reply
            self.screen = reply.text
            return
        claim_id, seen = shown.groups()
        form = {"verdict": "accept", "correction": ""}
        if number % 3 == 0:
            form = {"verdict": "reject", "reason": "other", "correction": f"Correction {number}."}
        self.is_saving = True
        path, body = (
            f"/review/claims/{claim_id}/decide/",
            urlencode(form | {"seen": unescape(seen)}),
        )
        reply = self.client.send("POST", path, body, FORM)
        self.is_saving, self.screen = False, reply.text
        if "Skip it for now" in reply.text:  # Its source has been revised again, and is unread.
            self.screen = self.client.send(
                "POST", f"/review/claims/{claim_id}/skip/", "", FORM
            ).text
        elif reply.status != 409:  # A revision has moved the evidence.
            assert "✓ Saved" in reply.text, reply
            decision = (claim_id.replace("-", ""), self.name, form["verdict"], form["correction"])
            self.saved.append(decision)


class Sender(User):
    def __init__(self, site):
        super().__init__("sender", Script(site, "sender"))

    def step(self, number):
        answer = material.answer(f"sent-{number}", cites_leave=number % 4 == 0)
        reply = self.client.post("/answers", answer)
        # 200 says that it was already there, which "nothing was saved" has ruled out.
        assert reply.status in ((200, 201) if self.client.was_in_doubt else (201,)), reply
        self.saved.append(answer["external_id"])


def sign_in(site):
    form = urlencode({"login": "visitor", "password": material.PASSWORD})
    browser = Client(site, {"Cookie": f"csrftoken={CSRF}"})
    return browser.send_once("POST", "/account/sign-in/", form, FORM).status == 302
