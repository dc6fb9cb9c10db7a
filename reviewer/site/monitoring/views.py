"""The probes. `ProbeMiddleware` calls them, so they have no session and no user."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from reviewer.site.api import problem
from reviewer.site.monitoring.metrics import exposition
from reviewer.site.monitoring.readiness import ESSENTIAL, readiness


def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


def readyz(request: HttpRequest) -> HttpResponse:
    parts = readiness.parts()
    is_ready = all(parts[part] for part in ESSENTIAL)
    status = "ready" if all(parts.values()) else "degraded" if is_ready else "unready"
    return JsonResponse({"status": status, "parts": parts}, status=200 if is_ready else 503)


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return problem(404, "Metrics are off. To turn them on, set CLAIMDESK_METRICS_TOKEN.")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        response = problem(401, "Send the metrics token, as `Authorization: Bearer TOKEN`.")
        response["WWW-Authenticate"] = "Bearer"
        return response
    return HttpResponse(exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
