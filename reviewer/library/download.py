from io import BytesIO

from django.http import FileResponse

from reviewer.refusals import Conflict
from spans import originals
from spans.models import Version


def as_attachment(version: Version) -> FileResponse:
    """An uploaded page may hold scripts, so no browser is told what it is or allowed to run it."""
    try:
        data = originals.read(version.sha256)
    except (FileNotFoundError, originals.DamagedOriginal):
        raise Conflict(
            "The stored file is missing or was altered. Uploading the same file again repairs it."
        ) from None
    return FileResponse(
        BytesIO(data),
        as_attachment=True,
        filename=version.filename,
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'"},
    )
