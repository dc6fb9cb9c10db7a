import logging
import secrets
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import resolve
from django.utils.cache import patch_cache_control

from reviewer.site.monitoring import metrics

METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}

logger = logging.getLogger("reviewer.requests")


class RequestMiddleware:
    """Logs and counts each request under its route. Its path and query may hold a secret."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        method = request.method if request.method in METHODS else "other"
        is_probe = request.path in settings.PROBES
        is_static = request.path.startswith(settings.STATIC_URL)
        route = request.path if is_probe else "static" if is_static else "none"
        fields: dict[str, Any] = {"request": secrets.token_hex(8), "method": method, "route": route}
        vars(request)["log_fields"] = fields

        response = self.get_response(request)

        seconds, status = time.perf_counter() - began, response.status_code
        response["X-Request-ID"] = fields["request"]
        if not is_probe:
            fields |= {"status": status, "milliseconds": round(1000 * seconds, 1)}
            logger.info("Request", extra={"request": request})
            if settings.METRICS_TOKEN:
                metrics.count_request(method, fields["route"], status, seconds)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if match := request.resolver_match:
            vars(request)["log_fields"]["route"] = f"/{match.route}"


class ProbeMiddleware:
    """Answers probes ahead of the host check, since they come to a container's bare address."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path not in settings.PROBES:
            return self.get_response(request)
        response: HttpResponseBase = resolve(request.path).func(request)
        patch_cache_control(response, no_store=True)
        return response
