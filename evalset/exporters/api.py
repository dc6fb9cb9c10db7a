from django.http import StreamingHttpResponse
from ninja import Query, Router

from evalset.exporters.exporting import ExportQuery, start_export
from reviewer.accounts.actors import TokenRequest
from reviewer.schemas import refuse_unknown

router = Router(tags=["Results"])


@router.get("/cases/export")
def export_cases(request: TokenRequest, query: Query[ExportQuery]) -> StreamingHttpResponse:
    """The cases of a filter, less the stale ones, or those of a snapshot, as a stream.

    `format` is jsonl, csv, xlsx, ragas, deepeval, promptfoo or inspect. A whole snapshot comes
    with the header `Claimdesk-Snapshot-Hash`, and part of one with `Claimdesk-Partial`.
    """
    refuse_unknown(request.GET, ExportQuery.model_fields)
    return start_export(request.auth, query).respond()
