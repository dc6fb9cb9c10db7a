from django.http import StreamingHttpResponse
from ninja import Query, Router

from evalset.cases import CaseFilter, exportable_cases, rejections
from evalset.exporters import exporter_named
from reviewer.accounts.actors import TokenRequest
from reviewer.schemas import Name, refuse_unknown

router = Router(tags=["Results"])


class ExportQuery(CaseFilter):
    format: Name = "jsonl"


@router.get("/cases/export")
def export_cases(request: TokenRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """Every standing rejection that your groups may see, as a stream. Stale cases are left out."""
    refuse_unknown(request.GET, ExportQuery.model_fields)
    found = rejections(request.auth, query)
    return exporter_named(query.format).respond(exportable_cases(found))
