import runpy

import pytest
from django.core import checks
from django.test import Client

from tests.site.installation import CHECKOUT

ADDRESS = "https://claimdesk.example.com"
SIGN_IN = "/account/sign-in/?next=/review/"


@pytest.fixture
def deployed(db, settings, monkeypatch):
    """Takes what the real settings make of some variables, and gives a client of the proxy's."""

    def deploy(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"CLAIMDESK_{name}", value)
        for name, value in runpy.run_path(CHECKOUT / "reviewer/site/settings.py").items():
            if name.startswith(("SECURE_", "SESSION_", "CSRF_", "ALLOWED_HOSTS")):
                setattr(settings, name, value)
        return Client(headers={"Host": "claimdesk.example.com"})

    return deploy


def by(protocol):
    return {"X-Forwarded-Proto": protocol} if protocol else {}


@pytest.mark.parametrize("proxies", ["0", "1"])
def test_djangos_deployment_checks_pass_with_none_silenced(deployed, settings, proxies):
    deployed(URL=ADDRESS, TRUSTED_PROXIES=proxies)
    assert checks.run_checks(tags=["security", "caches"], include_deployment_checks=True) == []
    assert not settings.SILENCED_SYSTEM_CHECKS


@pytest.mark.parametrize(
    ("proxies", "protocol"), [("0", ""), ("0", "http"), ("0", "https"), ("1", ""), ("1", "https")]
)
def test_no_proxy_causes_a_loop_and_pages_are_locked_down(deployed, proxies, protocol):
    page = deployed(URL=ADDRESS, TRUSTED_PROXIES=proxies).get(SIGN_IN, headers=by(protocol))
    assert page.status_code == 200
    assert page["Strict-Transport-Security"].startswith("max-age=31536000")
    assert page.cookies["csrftoken"]["secure"]
    assert (page["X-Content-Type-Options"], page["X-Frame-Options"]) == ("nosniff", "DENY")
    assert "default-src 'self'" in page["Content-Security-Policy"]
    assert "unsafe" not in page["Content-Security-Policy"]


def test_plain_http_is_sent_to_the_public_address_except_for_probes(deployed):
    client = deployed(URL=ADDRESS, TRUSTED_PROXIES="1")
    plain = by("http") | {"Host": "elsewhere.example.com"}
    assert client.get(SIGN_IN, headers=plain).url == ADDRESS + SIGN_IN
    for probe in ("/healthz", "/readyz"):
        assert client.get(probe, headers=plain).status_code == 200


@pytest.mark.parametrize("proxies", ["0", "1"])
def test_only_a_declared_proxy_is_believed(deployed, proxies):
    client = deployed(URL="http://claimdesk.example.com", TRUSTED_PROXIES=proxies)
    page = client.get(SIGN_IN, headers=by("https"))
    assert page.wsgi_request.is_secure() == (proxies == "1")
    assert "Strict-Transport-Security" not in page
