import ssl
import time
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils.http import http_date

from reviewer.jobs.webhooks import addresses, exchange
from tests.jobs.receiver import receiving


def post(url):
    return exchange.post(url, "{}", {})


@pytest.fixture
def lookups(monkeypatch, settings):
    """Every name leads to loopback."""
    lookups = []
    monkeypatch.setattr(addresses, "resolve", lambda host: lookups.append(host) or ["127.0.0.1"])
    settings.WEBHOOK_PRIVATE_HOSTS = ["hooks.test", "other.test"]
    return lookups


@pytest.fixture
def secure(tmp_path, monkeypatch, lookups):
    """A receiver with a trusted certificate for hooks.test."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=hooks.test"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "hooks.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    exchange._tls.cache_clear()
    with receiving(tls) as receiver:
        receiver.url = f"https://hooks.test:{receiver.server_port}/in?key=1"
        yield receiver
    exchange._tls.cache_clear()


def test_it_connects_to_the_address_it_checked_and_speaks_to_the_name(secure, lookups):
    assert post(secure.url).status == 204
    (heard,) = secure.heard
    assert (heard.path, heard.headers["Host"]) == ("/in?key=1", f"hooks.test:{secure.server_port}")
    assert lookups == ["hooks.test"]


def test_a_certificate_for_another_name_is_refused(secure):
    assert "certificate is not trusted" in post(secure.url.replace("hooks", "other")).cause
    assert secure.heard == []


def test_the_rule_on_private_addresses_is_applied_at_each_attempt(receiver, settings):
    assert post(receiver.url).status == 204
    settings.WEBHOOK_PRIVATE_HOSTS = []
    assert "private address" in post(receiver.url).cause
    assert len(receiver.heard) == 1


def test_a_redirect_is_not_followed(receiver):
    receiver.replies(307, {"Location": f"{receiver.url}/moved"})
    assert "redirect" in post(receiver.url).cause
    assert len(receiver.heard) == 1


def test_a_reply_that_trickles_in_is_cut_off(secure, monkeypatch):
    monkeypatch.setattr(exchange, "EXCHANGE_SECONDS", 0.3)
    secure.streams(b"HTTP/1.1 200 OK\r\nSlow: ", forever=b"a")
    started = time.monotonic()
    assert post(secure.url).cause == "The receiver did not reply in time."
    assert time.monotonic() - started < 5


def test_an_endless_body_is_not_read(receiver):
    receiver.streams(b"HTTP/1.1 200 OK\r\n\r\n", forever=b"a" * 1000)
    assert post(receiver.url) == (200, "", timedelta())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "The receiver closed the connection without replying."),
        (b"Private words\r\n", "The receiver's reply was not valid HTTP."),
        (b"HTTP/1.1 599 Private words\r\n\r\nPrivate words", "The receiver replied 599."),
    ],
)
def test_a_cause_is_in_plain_words_and_never_quotes_the_receiver(receiver, reply, cause):
    receiver.streams(reply, forever=b"")
    assert post(receiver.url).cause == cause


def test_a_receiver_that_has_stopped_is_named_as_the_cause(receiver):
    receiver.shutdown()
    receiver.server_close()
    assert "Nothing is listening" in post(receiver.url).cause


@pytest.mark.parametrize(
    ("header", "seconds"), [("120", 120), ("-5", 0), ("9" * 400, 3600), ("soon", 0), (None, 600)]
)
def test_retry_after_is_read_within_bounds(receiver, header, seconds):
    receiver.replies(503, {"Retry-After": header or http_date(time.time() + seconds)})
    assert post(receiver.url).retry_after.total_seconds() == pytest.approx(seconds, abs=3)
