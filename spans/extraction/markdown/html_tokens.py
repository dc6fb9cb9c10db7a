"""A fragment of HTML as tags, comments and text, each with its range."""

from html.parser import HTMLParser
from itertools import accumulate
from typing import Literal, NamedTuple

TokenKind = Literal["open", "close", "comment", "text"]


class Token(NamedTuple):
    kind: TokenKind
    tag: str
    attributes: dict[str, str | None]
    start: int
    end: int = 0


def html_tokens(fragment: str, offset: int) -> list[Token]:
    """Tokens that cover a fragment which stands at this offset in its source."""
    tokenizer = _Tokenizer(fragment, offset)
    # The parser raises on a marked section that it does not know; browsers see a comment.
    tokenizer.feed(fragment.replace("<![", "<!?"))
    # Closing the parser is quadratic in unfinished tags, so the remainder is taken whole.
    tokenizer.add("comment" if tokenizer.rawdata.startswith("<!--") else "text")
    ends = [*(token.start for token in tokenizer.tokens[1:]), offset + len(fragment)]
    return [token._replace(end=end) for token, end in zip(tokenizer.tokens, ends, strict=True)]


class _Tokenizer(HTMLParser):
    def __init__(self, fragment: str, offset: int) -> None:
        super().__init__()
        self.tokens: list[Token] = []
        line_lengths = (len(line) + 1 for line in fragment.split("\n"))
        self._line_starts = list(accumulate(line_lengths, initial=offset))

    def add(self, kind: TokenKind, tag: str = "", /, **attributes: str | None) -> None:
        line, column = self.getpos()
        self.tokens.append(Token(kind, tag, attributes, self._line_starts[line - 1] + column))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.add("open", tag, **dict(attrs))

    def handle_endtag(self, tag: str) -> None:
        self.add("close", tag)

    def handle_data(self, data: str) -> None:
        self.add("text")

    def handle_comment(self, data: str) -> None:
        self.add("comment")

    def handle_decl(self, decl: str) -> None:
        self.add("comment")

    def handle_pi(self, data: str) -> None:
        self.add("comment")
