"""A citation as it is sent, by an assistant or a reviewer."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from reviewer.schemas import Input, LongText, Name, Text

MOST_CITATIONS = 50


def _web_address(url: str) -> str:
    if url and not url.lower().startswith(("http://", "https://")):
        raise ValueError("must begin with http:// or https://")
    return url


WebAddress = Annotated[Text, AfterValidator(_web_address)]
Offset = Annotated[int, Field(ge=0, lt=2**63)]
VersionNumber = Annotated[int, Field(ge=0, le=10**9)]


class CitationIn(Input):
    span: Name | None = None
    source: Name | None = None
    document: Name | None = None
    version: VersionNumber | None = None
    url: WebAddress | None = None
    quote: LongText | None = None
    start: Offset | None = None
    end: Offset | None = None

    @model_validator(mode="after")
    def names_one_thing(self) -> Self:
        named = [name for name in (self.span, self.source, self.document) if name is not None]
        if len(named) > 1 or not (named or self.url):
            raise ValueError("name exactly one of span, source, document or url")
        if self.version is not None and self.document is None:
            raise ValueError("version needs a document")
        return self


Citations = Annotated[list[CitationIn], Field(max_length=MOST_CITATIONS, fail_fast=True)]
