from typing import Annotated, Literal

from django.http import StreamingHttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from reviewer.accounts.actors import TokenRequest
from reviewer.answers.scope import Scope
from reviewer.schemas import Name, refuse_unknown
from reviewer.telemetry import members, tables
from reviewer.telemetry.counting import Lens, Selection
from reviewer.telemetry.figures import Figures, figures
from reviewer.telemetry.outputs import TopicOut, topic_out
from reviewer.telemetry.topics import TOPICS

PATIENCE = 25  # Seconds of counting before the reply is 503, with the progress.

router = Router(tags=["Results"])


class TopicQuery(Scope):
    topic: Literal["rejections", "sources", "gate", "queue", "reviewers"] = "rejections"
    download: Annotated[Name | None, Field(description="A table's name, for it as CSV.")] = None


class MembersQuery(Selection):
    download: Annotated[bool, Field(description="All of them, as CSV.")] = False


class MembersOut(BaseModel):
    count: int
    results: list[members.Member]
    next_cursor: str | None


@router.get("/telemetry", response=Figures)
def get_telemetry(request: TokenRequest, scope: Query[Scope]) -> Figures:
    """Counts over the answers that your groups may see. Undone decisions do not count."""
    return figures(_lens(request, scope))


@router.get("/telemetry/insights", response=TopicOut)
def get_insights(
    request: TokenRequest, wanted: Query[TopicQuery]
) -> TopicOut | StreamingHttpResponse:
    """The figures and tables of one page of Insights, each rate with its count and interval."""
    about = TOPICS[wanted.topic]
    topic = about.count(_lens(request, wanted))
    if wanted.download:
        return tables.download(topic.tables, wanted.download)
    return topic_out(topic, about.counted, wanted)


@router.get("/telemetry/claims", response=MembersOut)
def get_members(
    request: TokenRequest, wanted: Query[MembersQuery]
) -> MembersOut | StreamingHttpResponse:
    """The claims or answers that a figure counts, newest first. Each figure gives its query."""
    lens = _lens(request, wanted)
    if wanted.download:
        return members.download(lens, wanted)
    found, next_cursor = members.page_of(lens, wanted)
    return MembersOut(count=lens.count(wanted), results=found, next_cursor=next_cursor)


def _lens(request: TokenRequest, scope: Scope) -> Lens:
    refuse_unknown(request.GET, type(scope).model_fields)
    return Lens(request.auth, scope, patience=PATIENCE)
