from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from django.http import FileResponse

from reviewer.refusals import Conflict
from spans import originals
from spans.models import Version


@contextmanager
def original_needed() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, originals.DamagedOriginal):
        raise Conflict(
            "The stored file is missing or was altered. Adding it again in the library repairs it."
        ) from None


def as_attachment(version: Version) -> FileResponse:
    """An uploaded page may hold scripts, so no browser is told what it is or allowed to run it."""
    with original_needed():
        data = originals.read(version.sha256)
    return FileResponse(
        BytesIO(data),
        as_attachment=True,
        filename=version.filename,
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "sandbox; default-src 'none'"},
    )
