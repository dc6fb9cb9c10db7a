"""A small OpenID Connect provider on loopback: code flow, PKCE, signed tokens, invented people."""

import json
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from django.conf import settings
from django.test import override_settings

SECRET = "an invented secret of the client's"
FORM = '<form method="post"><input name="sub" placeholder="sub"><button>Authorize</button></form>'
MAPPING = {
    "Compliance Team": {"roles": ["reviewer"], "groups": ["compliance"]},
    "leads": {"roles": ["lead"]},
    "it": {"roles": ["admin"]},
    "hr": {"groups": ["HR"]},
}


def variables(issuer, **changes):
    values = {"issuer": issuer, "client_id": "claimdesk", "client_secret": SECRET}
    values |= {"mapping": json.dumps(MAPPING)} | changes
    return {f"CLAIMDESK_SSO_{name.upper()}": value for name, value in values.items() if value}


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.issuer = f"http://127.0.0.1:{self.server_port}"
        self.key = rsa.generate_private_key(65537, 2048)
        self.people, self.grants = {}, {}
        self.sign()

    def know(self, subject, name, *groups):
        details = {"preferred_username": name, "email": "shared@example.com", "groups": groups}
        self.people[subject] = {"sub": subject, **details}

    def sign(self, algorithm="RS256", key=None, **changes):
        """How ID tokens are made from now on. A claim that is None is left out."""
        self.signing = {"RS256": key or self.key, "HS256": SECRET, "none": None}[algorithm]
        self.algorithm, self.changes = algorithm, changes

    def id_token(self, grant):
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": "claimdesk", "iat": now, "exp": now + 60}
        signed_in = now if grant.get("prompt") == "login" else now - 3600
        claims |= self.people[grant["sub"]] | {"nonce": grant["nonce"], "auth_time": signed_in}
        claims = {name: each for name, each in (claims | self.changes).items() if each is not None}
        return jwt.encode(claims, self.signing, self.algorithm, headers={"kid": "now"})

    def authorize(self, address, **form):
        """Fills in the provider's page, and returns where it sends the browser."""
        assert address.startswith(f"{self.issuer}/")
        back = urlsplit(requests.post(address, form, allow_redirects=False).headers["Location"])
        return f"{back.path}?{back.query}"

    def trip(self, client, subject, start="/account/sso/"):
        return client.get(self.authorize(client.get(start).url, sub=subject))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        match urlsplit(self.path).path:
            case "/.well-known/openid-configuration":
                names = ("authorization", "token", "userinfo")
                endpoints = {f"{name}_endpoint": f"{issuer}/{name}" for name in names}
                self.reply({"issuer": issuer, "jwks_uri": f"{issuer}/keys", **endpoints})
            case "/keys":
                key = jwt.algorithms.RSAAlgorithm.to_jwk(self.server.key.public_key(), as_dict=True)
                self.reply({"keys": [key | {"kid": "now"}]})
            case "/userinfo":
                self.reply(self.server.people[self.headers["Authorization"].split()[1]])
            case _:
                self.reply(FORM)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            return self.exchange(form)
        asked, code = dict(parse_qsl(urlsplit(self.path).query)), secrets.token_urlsafe()
        assert "openid" in asked["scope"].split()
        self.server.grants[code] = asked | form
        query = urlencode({"code": code, "state": asked["state"]})
        return self.reply("", 303, Location=f"{asked['redirect_uri']}?{query}")

    def exchange(self, form):
        grant = self.server.grants.pop(form["code"])
        challenge = urlsafe_b64encode(sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        assert (form["client_id"], form["client_secret"]) == ("claimdesk", SECRET)
        assert (grant["code_challenge"], grant["redirect_uri"]) == (
            challenge.decode(),
            form["redirect_uri"],
        )
        self.reply({"access_token": grant["sub"], "id_token": self.server.id_token(grant)})

    def reply(self, body, status=200, **headers):
        is_page = isinstance(body, str)
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if is_page else "application/json")
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if is_page else json.dumps(body)).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def running_provider():
    apps = [*settings.INSTALLED_APPS, "allauth.socialaccount"]
    with (
        Provider() as provider,
        override_settings(SINGLE_SIGN_ON=variables(provider.issuer), INSTALLED_APPS=apps),
    ):
        threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield provider
        finally:
            provider.shutdown()
