"""Limits on attempts. The rates are in `ACCOUNT_RATE_LIMITS`."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from allauth.core import ratelimit
from django.http import HttpRequest

from reviewer.refusals import Refusal


class TooManyAttempts(Refusal):
    status = 429

    def __init__(self) -> None:
        super().__init__("Too many attempts. Wait a few minutes, then try again.")


def count_attempt(request: HttpRequest, action: str) -> None:
    attempt = copy(request)
    attempt.method = "POST"  # allauth counts no GET, and single sign-on has nothing else.
    if not ratelimit.consume(attempt, action=action):
        raise TooManyAttempts


@contextmanager
def counted(request: HttpRequest, action: str) -> Iterator[None]:
    """Counts before the check, so that parallel guesses count too. Success clears the count."""
    count_attempt(request, action)
    yield
    ratelimit.clear(request, action=action)
