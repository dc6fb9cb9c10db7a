"""Topics as the API gives them."""

from typing import Annotated

from pydantic import BaseModel, Field

from reviewer.answers.scope import Scope
from reviewer.telemetry.counting import Number, Share
from reviewer.telemetry.tables import Cell, Topic

Listing = Annotated[str, Field(description="The query for `GET /telemetry/claims`.")]


class NumberOut(BaseModel):
    count: int
    members: Listing


class RateOut(NumberOut):
    total: int
    all_members: Listing
    percent: float | None
    interval: Annotated[tuple[float, float], Field(description="Wilson's 95%, in percent.")]


class FigureOut(BaseModel):
    title: str
    figure: RateOut | NumberOut
    parts: dict[str, NumberOut]
    remark: str


class TableOut(BaseModel):
    name: str
    title: str
    columns: list[str]
    rows: list[list[str | RateOut | NumberOut]]


class TopicOut(BaseModel):
    counted: str
    figures: list[FigureOut]
    tables: list[TableOut]


def topic_out(topic: Topic, counted: str, scope: Scope) -> TopicOut:
    def number(found: Number) -> NumberOut:
        return NumberOut(count=found.count, members=found.query(scope))

    def figure(found: Number | Share) -> NumberOut:
        if isinstance(found, Number):
            return number(found)
        return RateOut(
            count=found.rate.count,
            members=found.part.query(scope),
            total=found.rate.total,
            all_members=found.whole.query(scope),
            percent=found.rate.percent if found.rate.total else None,
            interval=found.rate.interval,
        )

    def cell(found: Cell) -> str | NumberOut:
        return figure(found) if isinstance(found, Number | Share) else str(found)

    return TopicOut(
        counted=counted,
        figures=[
            FigureOut(
                title=tile.title,
                figure=figure(tile.figure),
                parts={words: number(part) for words, part in tile.parts.items()},
                remark=tile.remark,
            )
            for tile in topic.tiles
        ],
        tables=[
            TableOut(
                name=table.name,
                title=table.title,
                columns=list(table.columns),
                rows=[list(map(cell, row)) for row in table.rows],
            )
            for table in topic.tables
        ],
    )
