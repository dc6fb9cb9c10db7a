from contextlib import suppress
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.http import HttpRequest

from reviewer.accounts.people import person_named
from reviewer.refusals import Invalid


class ClosedAccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "The name or the password is wrong."
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: str) -> Any:
        """Finds a name as the commands do. An unknown one fails as a wrong password does."""
        with suppress(Invalid):
            credentials["username"] = person_named(credentials["username"]).username
        return super().authenticate(request, **credentials)

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except (ImproperlyConfigured, PermissionDenied):  # It did not come through the proxies.
            return str(request.META.get("REMOTE_ADDR", ""))
