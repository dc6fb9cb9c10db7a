from django.http import StreamingHttpResponse

from evalset.cases import CaseFilter, exportable_cases, rejections
from evalset.exporters import exporter_named
from reviewer.accounts.actors import SignedInRequest
from reviewer.schemas import parse_query


def download(request: SignedInRequest) -> StreamingHttpResponse:
    found = rejections(request.user, parse_query(CaseFilter, request.GET))
    return exporter_named(request.GET.get("format", "jsonl")).respond(exportable_cases(found))
