"""A body past the limit is refused by its stated length or, sent in chunks, once it gets there."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

from reviewer.refusals import TooLarge
from spans.extraction import MAX_BYTES

MB = 2**20
# Most clients send all before they read, and would take an early close for a lost connection.
SECONDS_TO_DISCARD = 10


def largest_body(content_type: str) -> int:
    if _is_upload(content_type):
        return MAX_BYTES + MB  # With room for the form's other fields.
    return settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def is_oversized(environ: WSGIEnvironment) -> bool:
    length = str(environ.get("CONTENT_LENGTH", ""))
    return length.isdecimal() and int(length) > largest_body(environ.get("CONTENT_TYPE", ""))


def too_large(content_type: str = "") -> TooLarge:
    if _is_upload(content_type):
        return TooLarge(f"The upload is larger than the limit of {MAX_BYTES // MB} MB.")
    return TooLarge(f"The body is larger than the limit of {largest_body('') // MB} MB.")


def bounded(application: WSGIApplication) -> WSGIApplication:
    """For gunicorn, which hands a body over unread. For waitress, see `channel`."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "gunicorn.socket" not in environ:
            return application(environ, start_response)
        sent = environ["wsgi.input"]
        if "chunked" in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
            _measure(environ)
        response = application(environ, start_response)
        if not is_oversized(environ):
            return response
        environ["wsgi.input"] = sent
        return _then_discard(response, environ)

    return respond


def _measure(environ: WSGIEnvironment) -> None:
    """Django would take a body without a length to be empty."""
    most = largest_body(environ.get("CONTENT_TYPE", ""))
    body = SpooledTemporaryFile(MB)  # noqa: SIM115 - it lasts as long as the request.
    while body.tell() <= most and (piece := environ["wsgi.input"].read(2**16)):
        body.write(piece)
    environ["CONTENT_LENGTH"], environ["wsgi.input"] = str(body.tell()), body
    body.seek(0)


def _then_discard(response: Iterable[bytes], environ: WSGIEnvironment) -> Iterator[bytes]:
    try:
        yield from response
    finally:
        response.close()  # type: ignore[attr-defined]
    deadline = time.monotonic() + SECONDS_TO_DISCARD
    with suppress(OSError):
        environ["gunicorn.socket"].settimeout(1)
        while time.monotonic() < deadline and environ["wsgi.input"].read(2**16):
            pass


def _is_upload(content_type: str) -> bool:
    return content_type.lower().startswith("multipart/form-data")
