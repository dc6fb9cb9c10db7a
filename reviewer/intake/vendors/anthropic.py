"""Anthropic Messages. A citation covers its whole text block, and points into the request."""

from collections.abc import Iterator

from reviewer.intake.vendors.reply import Citation, Passage, Reply
from reviewer.intake.vendors.wire import Blocks, TextBlock, Wire, item_at, last_question


class Content(Wire):
    type: str = ""
    data: str = ""
    content: Blocks[TextBlock] = []


class Given(Wire):
    type: str = ""
    text: str = ""
    source: Content | str = ""
    content: "Blocks[Given]" = []

    @property
    def blocks(self) -> list[str]:
        """A PDF has none here, so its quotes stand for themselves."""
        if isinstance(self.source, str):
            return [block.text for block in self.content]
        if self.source.type == "text":
            return [self.source.data]
        return [block.text for block in self.source.content]


class Turn(Wire):
    role: str = "user"
    content: Blocks[Given] = []


class Request(Wire):
    messages: list[Turn] = []


class Location(Wire):
    type: str
    cited_text: str
    document_index: int | None = None
    search_result_index: int | None = None
    start_char_index: int | None = None
    end_char_index: int | None = None
    start_block_index: int | None = None
    end_block_index: int | None = None
    document_title: str = ""
    title: str = ""
    source: str = ""
    url: str = ""


class Block(Wire):
    type: str
    text: str = ""
    citations: list[Location] = []


class Response(Wire):
    id: str = ""
    model: str = ""
    content: list[Block]


def read(request: Request, response: Response) -> Reply:
    reply = Reply(last_question(request.messages), response.model, response.id)
    given = [each for turn in request.messages for each in _with_nested(turn.content)]
    documents = [each for each in given if each.type == "document"]
    results = [each for each in given if each.type == "search_result"]

    def citation(at: Location) -> Citation:
        cited = item_at(documents, at.document_index) or item_at(results, at.search_result_index)
        blocks = cited.blocks if cited else []
        passage = Passage("\n".join(blocks), at.document_title or at.title, at.url or at.source)
        if at.start_block_index is None:
            return reply.quote(passage, at.cited_text, at.start_char_index, at.end_char_index)
        chosen = slice(at.start_block_index, at.end_block_index)
        return reply.quote_blocks(passage, at.cited_text, blocks, chosen)

    follows_text = False
    for block in response.content:
        if block.type == "text":
            reply.write(block.text, list(map(citation, block.citations)), apart=not follows_text)
        follows_text = block.type == "text"
    return reply


def _with_nested(blocks: list[Given]) -> Iterator[Given]:
    for block in blocks:
        yield block
        if block.type == "tool_result":
            yield from block.content
