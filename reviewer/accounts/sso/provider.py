"""The trip to the provider and back, by allauth's OpenID Connect client: code flow, with PKCE.

Import it only when single sign-on is configured: it needs `allauth.socialaccount` installed."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from requests import RequestException

from reviewer.accounts.sso.configuration import Configuration, is_secure
from reviewer.accounts.sso.identity import Identity, identity_from
from reviewer.refusals import Forbidden, Refusal

logger = logging.getLogger(__name__)


class ProviderFailed(Refusal):
    status = 502


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    def __init__(self, request: HttpRequest, configuration: Configuration) -> None:
        app = SocialApp(  # Never saved.
            provider=self.id,
            provider_id="sso",
            client_id=configuration.client_id,
            secret=configuration.client_secret.get_secret_value(),
            settings={"server_url": configuration.issuer.rstrip("/"), "oauth_pkce_enabled": True},
        )
        super().__init__(request, app)
        self.configuration = configuration
        self.endpoints = Endpoints(self)

    def get_oauth2_adapter(self, request: HttpRequest) -> "Endpoints":
        return self.endpoints

    def leave(self, errand: dict[str, Any], *, afresh: bool) -> HttpResponse:
        """`errand` waits in the session until this browser comes back."""
        nonce = secrets.token_urlsafe()
        parameters = {"nonce": nonce} | ({"prompt": "login", "max_age": "0"} if afresh else {})
        scope = ["openid", *self.configuration.scopes.split()]
        with _failures_reported():
            self._check_discovery()
            response: HttpResponse = self.redirect(
                self.request, "login", data=errand, scope=scope, auth_params=parameters, nonce=nonce
            )
        return response

    def come_back(self) -> tuple[Identity, dict[str, Any]]:
        try:
            state = self.unstash_redirect_state(self.request, self.request.GET.get("state", ""))
        except PermissionDenied:
            raise Forbidden("This sign-in is out of date, or began in another browser.") from None
        if "error" in self.request.GET or "code" not in self.request.GET:
            logger.warning("The provider refused: %.100r", self.request.GET.get("error"))
            raise Forbidden("The provider did not sign you in.")
        with _failures_reported():
            self._check_discovery()
            return identity_from(self._claims(state), self.configuration), state["data"]

    def _check_discovery(self) -> None:
        found = self.endpoints.openid_config
        if found["issuer"].rstrip("/") != self.configuration.issuer.rstrip("/"):
            raise OAuth2Error(f"The provider's issuer is {found['issuer']}")
        if not all(is_secure(found[name]) for name in ("token_endpoint", "jwks_uri")):
            raise OAuth2Error("The provider's endpoints must use https")

    def _claims(self, state: dict[str, Any]) -> dict[str, Any]:
        client = self.endpoints.get_client(self.request, self.app)
        tokens = client.get_access_token(self.request.GET["code"], state["pkce_code_verifier"])
        # This checks the signature, issuer, audience and expiry, but not the nonce.
        claims: dict[str, Any] = self.endpoints._decode_id_token(self.app, tokens["id_token"])
        if claims.get("nonce") != state["nonce"] or not claims["sub"]:
            raise OAuth2Error("The ID token is for another sign-in")
        wanted = {self.configuration.groups_claim, self.configuration.name_claim}
        if wanted <= claims.keys() or "userinfo_endpoint" not in self.endpoints.openid_config:
            return claims
        details = self.endpoints._fetch_user_info(tokens["access_token"])
        if details["sub"] != claims["sub"]:
            raise OAuth2Error("The user info is about someone else")
        return {name: details[name] for name in wanted | {"email"} if name in details} | claims


class Endpoints(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def __init__(self, provider: Provider) -> None:
        super().__init__(provider.request, provider.sub_id)
        self.provider = provider

    def get_provider(self) -> Provider:
        return self.provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return f"{settings.PUBLIC_URL}{reverse('accounts:sso_callback')}"


@contextmanager
def _failures_reported() -> Iterator[None]:
    try:
        yield
    except (OAuth2Error, RequestException, KeyError) as cause:
        logger.warning("Single sign-on failed: %.300r (%r)", cause, cause.__cause__)
        raise ProviderFailed(
            "The sign-in provider could not be reached, or its reply did not check out. "
            "The server's log has the cause."
        ) from None
