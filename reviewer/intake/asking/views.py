from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, askable_assistants, may, require
from reviewer.accounts.forms import refusals_shown_on
from reviewer.answers.dossier import Dossier
from reviewer.intake.asking import quoting
from reviewer.intake.asking.actions import ask_as_person, open_asking
from reviewer.intake.asking.configuration import has_model
from reviewer.intake.asking.forms import OpeningForm, QuestionForm
from reviewer.intake.asking.offers import access_offer
from reviewer.refusals import Refusal
from reviewer.review.reading import Standing, readings_of


@require_http_methods(["GET", "POST"])
def ask(request: SignedInRequest) -> HttpResponse:
    assistants = list(askable_assistants(request.user))
    if not (assistants or request.POST):
        is_lead = may(request.user, Permission.MANAGE_ASSISTANTS)
        form = OpeningForm(None, lead=request.user) if is_lead else None
        return render(request, "asking/closed.html", {"form": form})
    return _question(request, QuestionForm(request.POST or None, assistants=assistants))


def _question(request: SignedInRequest, form: QuestionForm) -> HttpResponse:
    status = 422 if form.errors else 200
    if form.is_valid():
        assistant_id, question = form.cleaned_data["assistant"], form.cleaned_data["question"]
        try:
            dossier = ask_as_person(
                actor=request.user, assistant_id=assistant_id, question=question
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
        else:
            messages.info(request, _what_next(dossier))
            return redirect("corrections:read", dossier.answer.id)
    context = {"form": form, "has_model": has_model()}
    return render(request, "asking/ask.html", context, status=status)


def _what_next(dossier: Dossier) -> str:
    (reading,) = readings_of([dossier])
    answer = dossier.answer
    if reading.standing == Standing.IN_REVIEW:
        return format_html(
            "An answer was drafted, and has gone to the reviewers. You need not wait here: it is "
            'kept under <a href="{}">My answers</a>.',
            reverse("corrections:mine"),
        )
    if answer.is_declined:
        news = "Other words may find more."
    elif answer.is_blocked:
        news = "A source changed while the answer was being drafted."
    elif answer.model == quoting.MODEL:
        news = "These are quotations from the library, word for word."
    else:
        news = "A language model wrote this from passages of the library."
    return format_html(
        '{} <a href="{}">See what was found</a>, or <a href="{}">ask another question</a>.',
        news,
        reverse("asking:offered", args=[answer.id]),
        reverse("asking:ask"),
    )


@require_POST
def open_to_people(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_ASSISTANTS)
    form = OpeningForm(request.POST, lead=request.user)
    if form.is_valid():
        with refusals_shown_on(form):
            added = open_asking(actor=request.user, **form.cleaned_data)
            messages.success(request, f"People can now ask {added.name}.")
            return redirect("asking:ask")
    return render(request, "asking/closed.html", {"form": form}, status=422)


@require_GET
def offered(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    answer, passages = access_offer(request.user, answer_id)
    context = {"answer": answer, "passages": passages, "is_quoted": answer.model == quoting.MODEL}
    return render(request, "asking/offered.html", context)
