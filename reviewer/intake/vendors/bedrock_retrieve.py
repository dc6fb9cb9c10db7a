"""Bedrock RetrieveAndGenerate. A span indexes the answer, and includes its end."""

from typing import Any

from reviewer.intake.vendors.reply import Passage, Reply
from reviewer.intake.vendors.wire import CamelWire, TextBlock, first_text


class Request(CamelWire):
    input: TextBlock = TextBlock()


class Span(CamelWire):
    start: int = 0
    end: int = -2


class Words(CamelWire):
    text: str = ""
    span: Span = Span()


class Part(CamelWire):
    text_response_part: Words


class Cell(CamelWire):
    column_name: str = ""
    column_value: str = ""


class Content(CamelWire):
    text: str = ""
    row: list[Cell] = []


class Reference(CamelWire):
    content: Content = Content()
    location: dict[str, Any] = {}

    @property
    def passage(self) -> Passage:
        row = "; ".join(f"{cell.column_name}: {cell.column_value}" for cell in self.content.row)
        places = (each for each in self.location.values() if isinstance(each, dict))
        address = first_text(next(places, {}), "url", "uri", "id", "query")
        return Passage(self.content.text or row, address=address)


class Citation(CamelWire):
    generated_response_part: Part
    retrieved_references: list[Reference] = []


class Output(CamelWire):
    text: str


class Response(CamelWire):
    output: Output
    citations: list[Citation] = []


def read(request: Request, response: Response) -> Reply:
    reply = Reply(request.input.text)
    whole = [(reply.write(response.output.text), response.output.text)]
    for citation in response.citations:
        words = citation.generated_response_part.text_response_part
        cited = [reply.cite(each.passage) for each in citation.retrieved_references]
        reply.place(cited, whole, words.text, (words.span.start, words.span.end + 1))
    return reply
