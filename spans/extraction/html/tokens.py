"""HTML as tags, comments and text, each with its range."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise
from typing import Literal, NamedTuple

import turbohtml
from turbohtml import TokenType

TokenKind = Literal["open", "close", "comment", "text", "entity"]

_KINDS: dict[TokenType, TokenKind] = {
    TokenType.START_TAG: "open",
    TokenType.END_TAG: "close",
    TokenType.TEXT: "text",
    TokenType.CHARACTER_REFERENCE: "entity",
}
_INTEGER = re.compile(r"\s*(-?[0-9]{1,9})")


class Token(NamedTuple):
    kind: TokenKind
    start: int
    end: int
    tag: str
    attributes: dict[str, str]
    text: str
    self_closing: bool

    def integer(self, attribute: str) -> int | None:
        found = _INTEGER.match(self.attributes.get(attribute, ""))
        return int(found[1]) if found else None


def with_stable_offsets(markup: str) -> str:
    """The parser counts CR LF as one character, which would shift every later offset."""
    return markup.replace("\r", " ")


def html_tokens(fragment: str, offset: int = 0) -> Iterator[Token]:
    """The tokens of a fragment which stands at this offset in its source."""
    line_lengths = (len(line) + 1 for line in fragment.split("\n"))
    line_starts = list(accumulate(line_lengths, initial=offset))

    def start_of(token: turbohtml.Token | None) -> int:
        return line_starts[token.line - 1] + token.col if token else offset + len(fragment)

    markup = with_stable_offsets(fragment)
    tokens = turbohtml.tokenize(markup, resolve_references=False, capture_source=True)
    for token, following in pairwise(chain(tokens, [None])):
        assert token is not None
        start, end = start_of(token), start_of(following)
        # What the parser drops, such as a tag that never ends, lies between two tokens.
        written = token.source or token.data
        if written and markup.startswith(written, start - offset):
            end = start + len(written)
        yield Token(
            kind=_KINDS.get(token.type, "comment"),
            start=start,
            end=end,
            tag=token.tag or "",
            attributes={name: value or "" for name, value in token.attrs or ()},
            text=token.data or "",
            self_closing=token.self_closing,
        )
