"""An answer as it is sent."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Annotated, Any, Self

import orjson
from pydantic import AwareDatetime, Field, field_validator, model_validator

from reviewer.accounts.models import Risk
from reviewer.answers.inputs import Citations, VersionNumber, WebAddress
from reviewer.intake.prose.markers import Mark, annotated, find_markers
from reviewer.intake.prose.parts import Part, Role
from reviewer.intake.prose.splitting import split_prose
from reviewer.schemas import Input, LongText, Name, NotBlank, NullIsEmpty, Offset, Text, parse

MOST_CLAIMS = 500
MOST_CITATIONS_IN_ALL = 2000
MOST_CITED_CHARACTERS = 10_000_000
LONGEST_TEXT = 200_000  # Of `LongText`.
LARGEST_METADATA = 64 * 1024


class ClaimIn(Input):
    text: Annotated[Text, NotBlank]
    citations: Annotated[Citations, NullIsEmpty] = []


class AnnotationIn(Input):
    """Citations for a range of `text`. An empty range stands where a marker would."""

    start: Offset
    end: Offset
    citations: Annotated[Citations, NullIsEmpty] = []


class SourceIn(Input):
    id: Annotated[Name, NotBlank]
    title: Text | None = None
    url: WebAddress | None = None
    text: LongText | None = None
    document: Name | None = None
    version: VersionNumber | None = None

    @model_validator(mode="after")
    def has_substance(self) -> Self:
        if not (self.text or self.url):
            raise ValueError("a source needs text or a url")
        if self.version is not None and not self.document:
            raise ValueError("version needs a document")
        return self


class RequesterIn(Input):
    id: Annotated[Name, NullIsEmpty] = ""
    groups: Annotated[list[Name], Field(max_length=1000), NullIsEmpty] = []


class AnswerIn(Input):
    external_id: Annotated[Name, NotBlank] | None = None
    question: Annotated[Text, NotBlank]
    claims: Annotated[list[ClaimIn], Field(max_length=MOST_CLAIMS)] | None = None
    text: LongText | None = None
    annotations: Annotated[list[AnnotationIn], Field(max_length=MOST_CITATIONS_IN_ALL)] | None = (
        None
    )
    sources: Annotated[list[SourceIn], Field(max_length=500), NullIsEmpty] = []
    unknowns: Annotated[list[Text], Field(max_length=100), NullIsEmpty] = []
    suggestions: Annotated[list[Annotated[Text, NotBlank]], Field(max_length=100), NullIsEmpty] = []
    requester: RequesterIn | None = None
    answered_at: AwareDatetime | None = None
    model: Name | None = None
    prompt_version: Name | None = None
    risk: Risk | None = None
    metadata: Annotated[dict[str, Any], NullIsEmpty] = {}

    @field_validator("answered_at")
    @classmethod
    def is_plausible(cls, moment: datetime | None) -> datetime | None:
        # A number is read as seconds since 1970, which 20270102 or a spreadsheet's date is not.
        if moment and not 2000 <= moment.year < 3000:
            raise ValueError("must be in the years 2000 to 2999, like 2027-01-02T09:30:00Z")
        return moment and moment.astimezone(UTC)

    @field_validator("metadata")
    @classmethod
    def is_small(cls, metadata: dict[str, Any]) -> dict[str, Any]:
        if _depth(metadata) > 20 or len(orjson.dumps(metadata)) > LARGEST_METADATA:
            raise ValueError(f"must be within {LARGEST_METADATA // 1024} KB and 20 levels deep")
        return metadata

    @model_validator(mode="after")
    def is_whole(self) -> Self:
        if (self.claims is None) == (self.text is None):
            raise ValueError("send either claims or text; to decline, send claims: []")
        if len({source.id for source in self.sources}) < len(self.sources):
            raise ValueError("two sources have the same id")
        if any(not x.start <= x.end <= len(self.text or "") for x in self.annotations or []):
            raise ValueError("an annotation is not a range of text")
        _check_count(self.annotations or [])
        if len(self.all_claims) > MOST_CLAIMS:
            raise ValueError(f"the text has more than {MOST_CLAIMS} sentences that are claims")
        _check_count(self.all_claims)
        # Each citation searches its passage and may store all of it, however small the request.
        lengths = {source.id: len(source.text or "") for source in self.sources}
        cited = (each.source for claim in self.all_claims for each in claim.citations)
        if sum(lengths.get(name or "", 0) for name in cited) > MOST_CITED_CHARACTERS:
            raise ValueError(
                f"the passages, counted once for each citation, exceed {MOST_CITED_CHARACTERS:,} "
                "characters: send shorter ones"
            )
        return self

    @cached_property
    def all_claims(self) -> list[ClaimIn]:
        """Those that were sent, or those that the prose holds."""
        return self.claims or [
            ClaimIn(text=part.text, citations=list(dict.fromkeys(part.citations)))
            for part in self._parts
            if part.role == Role.CLAIM
        ]

    @property
    def all_unknowns(self) -> list[str]:
        stated = (part.text for part in self._parts if part.role == Role.LIMITATION)
        return [*self.unknowns, *(each for each in stated if each not in self.unknowns)]

    @cached_property
    def _parts(self) -> list[Part]:
        if not self.text:
            return []
        known = [words for x in self.sources for words in (x.title, x.text) if words]
        return split_prose(self.text, self._marks(self.text), known)

    def _marks(self, text: str) -> list[Mark]:
        if self.annotations is None:
            return find_markers(text, [source.id for source in self.sources])
        return [annotated(text, x.start, x.end, x.citations) for x in self.annotations]


def has_claims(text: str) -> bool:
    """Ask before citing for all of it: what is cited is a claim, which "I do not know" is not."""
    return bool(parse(AnswerIn, {"question": "-", "text": text}).all_claims)


def _check_count(citing: Iterable[ClaimIn | AnnotationIn]) -> None:
    if sum(len(each.citations) for each in citing) > MOST_CITATIONS_IN_ALL:
        raise ValueError(f"an answer can have up to {MOST_CITATIONS_IN_ALL:,} citations")


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [
            x for each in containers for x in (each.values() if isinstance(each, dict) else each)
        ]
    return depth
