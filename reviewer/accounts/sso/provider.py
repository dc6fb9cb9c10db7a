"""The trip to the provider and back, by allauth's OpenID Connect client: code flow, with PKCE.

Import it only when single sign-on is configured: it needs `allauth.socialaccount` installed."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import jwt
from allauth.socialaccount.adapter import get_adapter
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
from reviewer.accounts.sso.identity import CLOCK_SKEW_SECONDS, Identity, identity_from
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
        used = ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint")
        if not all(is_secure(found[name]) for name in used if name in found):
            raise OAuth2Error("The provider's endpoints must use https")

    def _claims(self, state: dict[str, Any]) -> dict[str, Any]:
        client = self.endpoints.get_client(self.request, self.app)
        tokens = client.get_access_token(self.request.GET["code"], state["pkce_code_verifier"])
        claims = self._verified(tokens["id_token"])
        if claims["nonce"] != state["nonce"] or not claims["sub"]:
            raise OAuth2Error("The ID token is for another sign-in")
        wanted = {self.configuration.groups_claim, self.configuration.name_claim}
        address = self.endpoints.openid_config.get("userinfo_endpoint")
        if wanted <= claims.keys() or not address:
            return claims
        details = _fetch(address, headers={"Authorization": f"Bearer {tokens['access_token']}"})
        if details["sub"] != claims["sub"]:
            raise OAuth2Error("The user info is about someone else")
        return {name: details[name] for name in wanted | {"email"} if name in details} | claims

    def _verified(self, id_token: str) -> dict[str, Any]:
        """allauth would skip the signature, or else allow for no drift between the clocks."""
        discovered = self.endpoints.openid_config
        named = jwt.get_unverified_header(id_token).get("kid")
        for key in jwt.PyJWKSet.from_dict(_fetch(discovered["jwks_uri"])).keys:
            if named in (None, key.key_id) and key.public_key_use != "enc":
                return jwt.decode(
                    id_token,
                    key,
                    algorithms=[key.algorithm_name],
                    audience=self.app.client_id,
                    issuer=discovered["issuer"],
                    leeway=CLOCK_SKEW_SECONDS,
                    options={"require": ["exp", "iat", "sub", "nonce"]},
                )
        raise OAuth2Error("The ID token names an unknown key")


class Endpoints(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    def __init__(self, provider: Provider) -> None:
        super().__init__(provider.request, provider.sub_id)
        self.provider = provider

    def get_provider(self) -> Provider:
        return self.provider

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return f"{settings.PUBLIC_URL}{reverse('accounts:sso_callback')}"


def _fetch(address: str, headers: dict[str, str] | None = None) -> dict[str, Any]:
    with get_adapter().get_requests_session() as session:
        response = session.get(address, headers=headers)
    response.raise_for_status()
    return dict(response.json())


@contextmanager
def _failures_reported() -> Iterator[None]:
    try:
        yield
    except (OAuth2Error, RequestException, jwt.PyJWTError, KeyError) as cause:
        logger.warning("Single sign-on failed: %.300r", cause)
        raise ProviderFailed(
            "The sign-in provider could not be reached, or its reply did not check out. "
            "The server's log has the cause."
        ) from None
