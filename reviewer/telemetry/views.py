from django.http import HttpResponse
from django.shortcuts import render

from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.choices import assistant_choices
from reviewer.answers.models import Violation
from reviewer.answers.scope import PERIODS, Scope
from reviewer.review.models import Reason
from reviewer.schemas import parse_query
from reviewer.telemetry.figures import figures
from reviewer.telemetry.rates import Rate


def insights(request: SignedInRequest) -> HttpResponse:
    scope = parse_query(Scope, request.GET)
    found = figures(request.user, scope)
    kinds = {kind: Rate(n.rejected, n.accepted + n.rejected) for kind, n in found.kinds.items()}
    context = {
        "scope": scope,
        "periods": PERIODS,
        "assistants": assistant_choices(request.user),
        "figures": found,
        "rejected": Rate(found.rejected, found.accepted + found.rejected),
        "failed_gate": Rate(found.failed_gate, found.answers),
        "declined": Rate(found.declined, found.answers),
        "reasons": [(Reason(code), count) for code, count in found.reasons.items()],
        "violations": [(Violation(code), count) for code, count in found.violations.items()],
        "kinds": sorted(
            ((kind, rate) for kind, rate in kinds.items() if rate.total),
            key=lambda row: -row[1].percent,
        ),
    }
    return render(request, "telemetry/insights.html", context)
