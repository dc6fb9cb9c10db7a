"""waitress stores a whole body before it calls the application. This stops it at the limit."""

import socket
import time
from collections.abc import Callable
from contextlib import suppress

from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from reviewer.site.bodies import MB, SECONDS_TO_DISCARD, largest_body


class Parser(HTTPRequestParser):
    """Passes an oversized request on unfinished, for the application to refuse by its length."""

    def __init__(self, adj: Adjustments, on_cut: Callable[[], None]) -> None:
        super().__init__(adj)
        self.on_cut = on_cut

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        stored = len(self.body_rcv or ())
        # What was received includes the chunks' own framing, which must have an end as well.
        length = max(self.content_length, stored, self.body_bytes_received - MB)
        if self.error or length <= largest_body(self.headers.get("CONTENT_TYPE", "")):
            return consumed
        self.headers.update(CONTENT_LENGTH=str(length), CONNECTION="close")  # type: ignore[attr-defined]
        self.completed, self.expect_continue = True, False
        self.on_cut()
        return len(data)  # What follows is more of the body, and no request.


class Channel(HTTPChannel):
    """After such a refusal it discards what still comes, so that the client gets to read it."""

    is_cut = False
    discards_until = 0.0

    def parser_class(self, adj: Adjustments) -> Parser:  # type: ignore[override]
        return Parser(adj, on_cut=self._cut)

    def received(self, data: bytes) -> bool:
        if not self.is_cut:
            return super().received(data)
        if 0 < self.discards_until < time.monotonic():
            self.will_close = True
        return False

    def handle_close(self) -> None:
        if self.is_cut and self.will_close and self.socket and not self.discards_until:
            self.discards_until = time.monotonic() + SECONDS_TO_DISCARD
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                self.will_close = False
                return
        super().handle_close()

    def _cut(self) -> None:
        self.is_cut = True
