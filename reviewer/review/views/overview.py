"""The queue page: what is waiting, and the filters to start from."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from reviewer.accounts.actors import Permission, SignedInRequest, may
from reviewer.answers.access import visible_answers
from reviewer.answers.choices import assistant_choices, document_choices
from reviewer.paging import paginate
from reviewer.review.models import Lane
from reviewer.review.queue import QueueFilter, free_for, waiting_for
from reviewer.review.templatetags.review import waiting_count
from reviewer.review.unreviewable import count_unreviewable
from reviewer.schemas import parse_query
from reviewer.support.kinds import KIND_CHOICES


def queue(request: SignedInRequest) -> HttpResponse:
    person, wanted = request.user, parse_query(QueueFilter, request.GET)
    slots, is_lead = waiting_for(person, wanted), may(person, Permission.RULE)
    answers = visible_answers(person).filter(pk__in=slots.values("answer"))
    page = paginate(answers, request.GET.get("cursor"), order="pk")

    waiting: dict[UUID, dict[UUID, str]] = defaultdict(dict)
    for slot in slots.filter(answer__in=page.rows).order_by("claim_id"):
        waiting[slot.answer_id][slot.claim_id] = slot.lane
    context = {
        "totals": slots.aggregate(
            claims=Count("claim", distinct=True),
            escalated=Count("pk", filter=Q(lane=Lane.ESCALATED)),
            with_others=Count("pk", filter=~free_for(person, timezone.now())),
        ),
        "unreviewable": count_unreviewable() if is_lead else 0,
        "rows": [(answer, waiting[answer.id]) for answer in page.rows],
        "next_cursor": page.next_cursor,
        "wanted": wanted,
        "assistants": assistant_choices(person),
        "documents": document_choices(person),
        "kinds": KIND_CHOICES,
        "lanes": Lane.choices if is_lead else [],
    }
    return render(request, "review/queue.html", context)


def waiting(request: SignedInRequest) -> HttpResponse:
    return HttpResponse(waiting_count(request.user), content_type="text/plain")
