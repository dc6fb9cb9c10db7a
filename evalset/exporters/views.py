from django.http import StreamingHttpResponse
from django.views.decorators.http import require_safe

from evalset.exporters.exporting import ExportQuery, start_export
from reviewer.accounts.actors import SignedInRequest
from reviewer.schemas import parse_query


@require_safe
def download(request: SignedInRequest) -> StreamingHttpResponse:
    return start_export(request.user, parse_query(ExportQuery, request.GET)).respond()
