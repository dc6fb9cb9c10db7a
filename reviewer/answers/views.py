from django.http import HttpResponse
from django.shortcuts import render

from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.choices import assistant_choices, document_choices
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.listing import AnswerFilter, list_answers
from reviewer.answers.models import Violation
from reviewer.answers.release import release_of
from reviewer.answers.scope import PERIODS
from reviewer.answers.status import Status
from reviewer.schemas import parse_query


def answers(request: SignedInRequest) -> HttpResponse:
    wanted, entitlements = parse_query(AnswerFilter, request.GET), Entitlements()
    dossiers, next_cursor = list_answers(request.user, wanted)
    entitlements.preload([dossier.answer for dossier in dossiers])
    context = {
        "rows": [(dossier, release_of(dossier, entitlements)) for dossier in dossiers],
        "next_cursor": next_cursor,
        "wanted": wanted,
        "is_filtered": bool(wanted.model_fields_set),
        "periods": PERIODS,
        "statuses": Status.choices,
        "violations": Violation.choices,
        "assistants": assistant_choices(request.user),
        "documents": document_choices(request.user),
    }
    return render(request, "answers/answers.html", context)
