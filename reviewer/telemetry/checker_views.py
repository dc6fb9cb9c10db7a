"""The checker's accuracy, as a page and by API."""

from itertools import chain
from uuid import UUID

from django.http.response import HttpResponseBase
from django.shortcuts import render
from ninja import Query, Router
from pydantic import BaseModel

from reviewer.accounts.actors import SignedInRequest, TokenRequest
from reviewer.answers.choices import assistant_choices
from reviewer.answers.scope import PERIODS
from reviewer.schemas import parse_query, refuse_unknown
from reviewer.spreadsheets import csv_download
from reviewer.telemetry import api, views
from reviewer.telemetry.checker import (
    ENOUGH,
    CheckerFilter,
    Measurement,
    batches_of,
    measure,
    page_of,
)
from reviewer.telemetry.counting import Lens
from reviewer.telemetry.tables import Table, download
from reviewer.telemetry.topics import TOPICS

router = Router(tags=["Results"])

LISTINGS = {
    "missed": "Missed",
    "false_alarms": "False alarms",
    "rejected": "All rejected",
    "accepted": "All accepted",
    "not_checked": "Not checked",
}


class CheckerOut(BaseModel):
    measured: Measurement
    enough_decisions: bool
    disagreements: list[UUID]
    next_cursor: str | None


@views.showing_progress
def checker(request: SignedInRequest) -> HttpResponseBase:
    wanted = parse_query(CheckerFilter, request.GET)
    lens = Lens(request.user, wanted, patience=views.PATIENCE)
    if (name := request.GET.get("download")) == "claims":
        return _download_claims(lens, wanted)
    measured = measure(lens, wanted)
    if name:
        return download(_tables(measured), name)
    context = {
        "wanted": wanted,
        "measured": measured,
        "topics": TOPICS,
        "enough": ENOUGH,
        # A figure's link keeps these, unless its row has others.
        "version": wanted.checker,
        "below": wanted.threshold,
        "listings": LISTINGS,
        "page": page_of(lens, wanted),
        "periods": PERIODS,
        "assistants": assistant_choices(request.user),
    }
    return render(request, "telemetry/checker.html", context)


@router.get("/telemetry/checker", response=CheckerOut)
def get_checker(request: TokenRequest, wanted: Query[CheckerFilter]) -> CheckerOut:
    """The support checker against your reviewers, with the ids of the claims that `show` names."""
    refuse_unknown(request.GET, CheckerFilter.model_fields)
    lens = Lens(request.auth, wanted, patience=api.PATIENCE)
    measured, page = measure(lens, wanted), page_of(lens, wanted)
    return CheckerOut(
        measured=measured,
        enough_decisions=measured.overall.is_enough,
        disagreements=[decision.claim_id for decision in page.rows],
        next_cursor=page.next_cursor,
    )


def _download_claims(lens: Lens, wanted: CheckerFilter) -> HttpResponseBase:
    columns = {
        "Claim id": "claim_id",
        "Answer id": "answer_id",
        "Claim": "claim__text",
        "Verdict": "verdict",
        "Reason": "reason",
        "Correction": "correction",
        "Checker": "claim__assessment__checker",
        "Checker's verdict": "claim__assessment__verdict",
        "Score": "claim__assessment__support",
    }
    batches = (each.values_list(*columns.values()) for each in batches_of(lens, wanted))
    return csv_download(f"{wanted.show}.csv", list(columns), chain.from_iterable(batches))


def _tables(measured: Measurement) -> list[Table]:
    reasons = [(reason.label, rate) for reason, rate in measured.missed_by_reason.items()]
    versions = [(name, x.missed, x.false_alarms) for name, x in measured.by_checker.items()]
    thresholds = [(f"{at}%", x.missed, x.false_alarms) for at, x in measured.by_threshold.items()]
    return [
        Table("reasons", "Reasons", ["Reason", "Missed"], reasons),
        Table("versions", "Versions", ["Version", "Missed", "False alarms"], versions),
        Table("thresholds", "Thresholds", ["Doubt below", "Missed", "False alarms"], thresholds),
    ]
