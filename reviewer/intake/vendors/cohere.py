"""Cohere Chat v2. Offsets index the answer, and each citation brings its whole document."""

from typing import Any

from reviewer.intake.vendors.reply import NO_SUCH_SOURCE, Citation, Passage, Reply
from reviewer.intake.vendors.wire import (
    Blocks,
    Message,
    TextBlock,
    Wire,
    first_text,
    last_question,
)

_TITLES, _ADDRESSES = ("title", "name"), ("url", "uri", "source")


class Request(Wire):
    model: str = ""
    messages: list[Message] = []


class Source(Wire):
    id: str = ""
    document: dict[str, Any] = {}
    tool_output: dict[str, Any] = {}


class Span(Wire):
    type: str = "TEXT_CONTENT"
    text: str = ""
    start: int = 0
    end: int = -1
    content_index: int | None = None
    sources: list[Source] = []


class Answer(Wire):
    content: Blocks[TextBlock] = []
    citations: list[Span] = []


class Response(Wire):
    id: str = ""
    message: Answer


def read(request: Request, response: Response) -> Reply:
    reply = Reply(last_question(request.messages), request.model, response.id)
    parts = {
        index: (reply.write(block.text, apart=True), block.text)
        for index, block in enumerate(response.message.content)
        if block.text
    }
    for span in response.message.citations:
        if span.type == "TEXT_CONTENT":
            named = [part for index, part in parts.items() if index == span.content_index]
            cited = [_citation(reply, source) for source in span.sources]
            reply.place(cited, named or [*parts.values()], span.text, (span.start, span.end))
    return reply


def _citation(reply: Reply, source: Source) -> Citation:
    fields = source.document or source.tool_output
    if not (fields or source.id):
        return NO_SUCH_SOURCE
    rest = (f"{k}: {v}" for k, v in fields.items() if k not in ("id", *_TITLES, *_ADDRESSES))
    text = first_text(fields, "text", "snippet", "content") or "\n".join(rest)
    title = first_text(fields, *_TITLES) or source.id
    return reply.cite(Passage(text, title, first_text(fields, *_ADDRESSES)))
