"""The API's root: tokens in, RFC 9457 problems out."""

from codecs import BOM_UTF8
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import orjson
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from ninja.security import HttpBearer

from reviewer.accounts import rates
from reviewer.accounts.credentials import digest, token_holder
from reviewer.accounts.models import Assistant, Person
from reviewer.refusals import Refusal
from reviewer.schemas import describe
from reviewer.site.bodies import too_large
from reviewer.site.openapi import PROBLEM, DescribedAPI

API_ROOT = "/api/"
NOT_AN_OBJECT = ("missing", "model_type", "model_attributes_type", "dict_type")


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Person | Assistant | None:
        if holder := token_holder(token):
            rates.requests.count(digest(token))
        return holder


class StrictParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        # Unlike `json`, it refuses NaN, lone surrogates and endless nesting.
        return orjson.loads(request.body.removeprefix(BOM_UTF8))


class QuickRenderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        options = orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_NON_STR_KEYS  # As ninja has them.
        return orjson.dumps(data, self.encoder_class().default, options)


def problem(status: int, detail: str, **members: object) -> HttpResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    return JsonResponse(
        {**body, "detail": detail, **members},
        status=status,
        content_type=PROBLEM,
    )


api = DescribedAPI(
    title="Claimdesk",
    version=version("claimdesk"),
    urls_namespace="api",
    auth=TokenAuth(),
    parser=StrictParser(),
    renderer=QuickRenderer(),
    docs_url=None,
)
for router in settings.API_ROUTERS:
    api.add_router("", router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    response = problem(refusal.status, str(refusal), **refusal.members)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    # Each location begins with where it was sent and, in a body, the view's name for that.
    errors = [
        each | {"loc": each["loc"][2 if each["loc"][0] == "body" else 1 :]} for each in error.errors
    ]
    if any(not x["loc"] and x["type"] in NOT_AN_OBJECT for x in errors):
        return problem(422, "The body must be an object, in JSON.")
    return problem(422, describe(errors))


@api.exception_handler(RequestDataTooBig)
def oversized(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return refused(request, too_large())


@api.exception_handler(HttpError)
def http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if isinstance(error.__cause__, orjson.JSONDecodeError):
        return problem(400, f"The body is not JSON: {error.__cause__}.")
    if error.status_code != HTTPStatus.UNAUTHORIZED:
        return problem(error.status_code, str(error))
    response = problem(401, "Send a valid token, as `Authorization: Bearer TOKEN`.")
    response["WWW-Authenticate"] = "Bearer"
    return response
