from collections import defaultdict

import pytest
from django.test import Client

from reviewer.library import api as library_api
from reviewer.site.api import api
from tests.workspace import claim

pytestmark = pytest.mark.django_db

JSON = "application/json"
ANY_ID = "00000000-0000-7000-8000-000000000000"


def detail(status, response):
    assert response.status_code == status, response.content
    assert response["Content-Type"] == "application/problem+json"
    body = response.json()
    assert (body["type"], body["status"]) == ("about:blank", status)
    assert body["title"]
    return body["detail"]


def post_raw(caller, body, content_type=JSON, path="/api/v1/answers"):
    return caller.api.generic("POST", path, body, content_type)


def any_ids(operation):
    parameters = operation["parameters"]
    return {each["name"]: ANY_ID for each in parameters if each["schema"].get("format") == "uuid"}


def test_no_api_route_answers_without_a_valid_token(lead):
    operations = [
        (method, path.format_map(defaultdict(lambda: 1, any_ids(operation))))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
    ]
    assert ("post", "/api/v1/answers") in operations
    forged = Client(headers={"Authorization": f"Bearer {lead.token}x"})
    for method, path in operations:
        # A sign-in does not count: the API has no CSRF check.
        for client in (Client(), forged, lead.pages):
            response = client.generic(method.upper(), path)
            assert "Bearer" in detail(401, response), path
            assert response["WWW-Authenticate"] == "Bearer"


def test_health_and_the_api_description_need_no_token(client):
    assert client.get("/healthz").status_code == 200
    described = client.get("/api/v1/openapi.json").json()
    names = [x["operationId"] for path in described["paths"].values() for x in path.values()]
    assert len(names) == len(set(names))
    submit, schemas = described["paths"]["/api/v1/answers"]["post"], described["components"]
    assert submit["operationId"] == "submit_answer"
    assert "application/problem+json" in submit["responses"]["4XX"]["content"]
    blocked = schemas["schemas"]["Problem"]["properties"]["answer"]
    assert blocked["$ref"] == submit["responses"]["201"]["content"][JSON]["schema"]["$ref"]


def test_a_body_is_an_object_with_or_without_a_byte_order_mark(helpdesk):
    for body in (b"", b"[]", b"3"):
        assert "body must be an object" in detail(422, post_raw(helpdesk, body))
    assert post_raw(helpdesk, b'\xef\xbb\xbf{"question": "?", "claims": []}').status_code == 201


@pytest.mark.parametrize("path", ["/api/v1/nothing", "/api/v1/", "/api/v2/search"])
def test_an_unknown_address_is_a_problem(helpdesk, path):
    assert "no such address" in detail(404, helpdesk.api.get(path))


def test_a_wrong_method_is_a_problem_that_names_the_right_one(helpdesk):
    response = helpdesk.api.delete("/api/v1/search")
    assert "GET" in detail(405, response)
    assert response["Allow"] == "GET"


@pytest.mark.parametrize(
    "body",
    [b"{", b"\xff", b'{"question": NaN}', b'{"question": "\\ud800"}', b"[" * 5000],
    ids=["cut short", "not UTF-8", "NaN", "lone surrogate", "endless nesting"],
)
def test_a_body_that_is_not_json_is_a_problem(helpdesk, body):
    assert "not JSON" in detail(400, post_raw(helpdesk, body))


@pytest.mark.parametrize("body", [b"", b"[]", b"null", b'"text"'])
def test_a_body_that_is_not_an_object_is_a_problem(helpdesk, body):
    assert detail(422, post_raw(helpdesk, body))


def test_a_broken_upload_is_a_problem(lead):
    response = post_raw(lead, b"x", "multipart/form-data", "/api/v1/documents")
    assert "malformed" in detail(400, response)


def test_a_body_over_the_limit_is_a_problem(helpdesk):
    assert "10 MB" in detail(413, post_raw(helpdesk, b" " * (10 * 2**20 + 1)))


def test_an_unknown_field_is_refused_by_name(helpdesk):
    assert detail(422, helpdesk.send(claim(), modle="x")) == "modle: unknown field"
    assert "claims.0.txet: unknown field" in detail(422, helpdesk.send(claim() | {"txet": ""}))
    assert detail(422, helpdesk.get("/search", q="fare", doc="x")) == "doc: unknown field"


def test_a_nul_is_refused_before_it_reaches_the_database(helpdesk):
    assert "NUL" in detail(422, helpdesk.send(claim("a\0b")))
    assert "NUL" in detail(422, helpdesk.get("/search", q="a", document="a\0b"))
    assert "NUL" in detail(422, helpdesk.get("/documents/a%00b/versions/1"))


def test_an_unexpected_host_name_is_refused_with_the_remedy(client):
    headers = {"Host": "claims.example.com"}
    assert "CLAIMDESK_URL" in detail(400, client.get("/api/v1/search", headers=headers))
    page = client.get("/", headers=headers)
    assert page.status_code == 400
    assert "CLAIMDESK_URL" in page.text


def test_a_failure_of_the_server_gives_nothing_away(helpdesk, monkeypatch):
    def fail(*arguments, **options):
        raise RuntimeError("confidential words")

    monkeypatch.setattr(library_api, "search_library", fail)
    helpdesk.api.raise_request_exception = False
    assert "confidential" not in detail(500, helpdesk.get("/search", q="fare"))


def test_an_unknown_page_says_so_signed_in_or_not(client, reviewer):
    for browser in (client, reviewer.pages):
        response = browser.get("/nothing/")
        assert response.status_code == 404
        assert "Not found" in response.text


def test_pages_stay_out_of_caches_and_frames(reviewer):
    response = reviewer.pages.get("/library/")
    assert "no-store" in response["Cache-Control"]
    assert "HX-Request" in response["Vary"]
    assert "frame-ancestors 'none'" in response["Content-Security-Policy"]
