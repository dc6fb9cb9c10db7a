from collections import defaultdict
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from reviewer.accounts.actors import SignedInRequest
from reviewer.answers.choices import assistant_choices, document_choices
from reviewer.answers.dossier import load_dossiers
from reviewer.answers.entitlement import Entitlements
from reviewer.answers.listing import AnswerFilter, list_answers
from reviewer.answers.models import Answer, Claim, Violation
from reviewer.answers.release import CLEARED, Release, release_of
from reviewer.answers.scope import PERIODS
from reviewer.answers.status import Status
from reviewer.schemas import parse_query
from spans.among import among


def answers(request: SignedInRequest) -> HttpResponse:
    wanted = parse_query(AnswerFilter, request.GET)
    page = list_answers(request.user, wanted)
    states, releases = _claim_states(page.rows), _releases(page.rows)
    context = {
        "rows": [(each, states[each.id], releases.get(each.id)) for each in page.rows],
        "next_cursor": page.next_cursor,
        "wanted": wanted,
        "is_filtered": bool(wanted.model_fields_set),
        "periods": PERIODS,
        "statuses": Status.choices,
        "violations": Violation.choices,
        "assistants": assistant_choices(request.user),
        "documents": document_choices(request.user),
    }
    return render(request, "answers/answers.html", context)


def _claim_states(answers: list[Answer]) -> dict[UUID, list[tuple[int, str]]]:
    """Each with its claim's number."""
    claims = Claim.objects.filter(among("answer", (x.id for x in answers if not x.is_declined)))
    rows = claims.order_by("number").values_list("answer", "number", "standing__state")
    states = defaultdict(list)
    for answer_id, number, state in rows:
        states[answer_id].append((number, state))
    return states


def _releases(answers: list[Answer]) -> dict[UUID, Release]:
    """Of those that review has cleared. For the others, the status says all that is shown."""
    cleared, entitlements = [x for x in answers if x.state.status in CLEARED], Entitlements()
    entitlements.preload(cleared)
    return {each.answer.id: release_of(each, entitlements) for each in load_dossiers(cleared)}
