"""Bedrock Converse. Cited words come in blocks of their own, which point into the request."""

from reviewer.intake.vendors.reply import Citation, Passage, Reply
from reviewer.intake.vendors.wire import CamelWire, TextBlock, item_at, last_question


class Content(CamelWire):
    text: str = ""
    content: list[TextBlock] = []

    @property
    def blocks(self) -> list[str]:
        return [self.text] if self.text else [block.text for block in self.content]


class Document(CamelWire):
    source: Content = Content()


class ToolResult(CamelWire):
    content: "list[Given]" = []


class Given(CamelWire):
    text: str = ""
    document: Document | None = None
    search_result: Content | None = None
    tool_result: ToolResult = ToolResult.model_construct()


class Turn(CamelWire):
    role: str = "user"
    content: list[Given] = []


class Request(CamelWire):
    model_id: str = ""
    messages: list[Turn] = []


class Place(CamelWire):
    document_index: int | None = None
    search_result_index: int | None = None
    start: int | None = None
    end: int | None = None
    url: str = ""


class Location(CamelWire):
    document_char: Place = Place()
    document_chunk: Place | None = None
    search_result_location: Place | None = None
    web: Place = Place()


class Cited(CamelWire):
    title: str = ""
    source: str = ""
    source_content: list[TextBlock] = []
    location: Location = Location()


class CitedWords(CamelWire):
    content: list[TextBlock] = []
    citations: list[Cited] = []


class Block(CamelWire):
    text: str = ""
    citations_content: CitedWords = CitedWords()


class Answer(CamelWire):
    content: list[Block]


class Output(CamelWire):
    message: Answer


class Response(CamelWire):
    output: Output


def read(request: Request, response: Response) -> Reply:
    reply = Reply(last_question(request.messages), request.model_id)
    blocks = [block for turn in request.messages for block in turn.content]
    given = [each for block in blocks for each in (block, *block.tool_result.content)]
    documents = [each.document.source for each in given if each.document]
    results = [each.search_result for each in given if each.search_result]

    def citation(cited: Cited) -> Citation:
        where = cited.location
        in_blocks = where.document_chunk or where.search_result_location
        at = in_blocks or where.document_char
        source = item_at(documents, at.document_index) or item_at(results, at.search_result_index)
        texts = source.blocks if source else []
        passage = Passage("\n".join(texts), cited.title, where.web.url or cited.source)
        words = "\n".join(each.text for each in cited.source_content)
        if in_blocks:
            return reply.quote_blocks(passage, words, texts, slice(at.start, at.end))
        return reply.quote(passage, words, at.start, at.end)

    for block in response.output.message.content:
        cited = block.citations_content
        words = block.text + "".join(each.text for each in cited.content)
        reply.write(words, list(map(citation, cited.citations)))
    return reply
