from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone
from django.views.decorators.http import require_POST

from reviewer.accounts.actors import SignedInRequest
from reviewer.jobs.models import Delivery
from reviewer.jobs.webhooks.delivery import KEPT_FOR
from reviewer.jobs.webhooks.signing import secret_from
from reviewer.refusals import Invalid
from reviewer.schemas import parse_query
from reviewer.site.webhooks import actions
from reviewer.site.webhooks.forms import WebhookForm
from reviewer.site.webhooks.reading import LogQuery, access_webhook, log_of, webhooks

# The session holds only which webhook's secret the next page may show, and never the secret.
SECRET_TO_SHOW = "webhook_secret_to_show"


def index(request: SignedInRequest) -> HttpResponse:
    rows = webhooks(request.user).order_by("pk")
    form = WebhookForm(request.POST or None)
    if form.is_valid():
        try:
            added = actions.add_webhook(actor=request.user, **form.cleaned_data)
        except Invalid as refusal:
            form.add_error("url", str(refusal))
        else:
            return _show_secret(request, added.pk)
    context = {"webhooks": rows, "form": form}
    return render(request, "webhooks/webhooks.html", context, status=422 if form.errors else 200)


def detail(request: SignedInRequest, webhook_id: int) -> HttpResponse:
    webhook = access_webhook(request.user, webhook_id)
    saved = {"url": webhook.url, "assistant": webhook.assistant}
    form = WebhookForm(request.POST or None, initial=saved)
    if form.is_valid():
        try:
            actions.change_webhook(actor=request.user, webhook_id=webhook_id, **form.cleaned_data)
        except Invalid as refusal:
            form.add_error("url", str(refusal))
        else:
            messages.success(request, "The webhook is saved.")
            return redirect("webhooks:webhook", webhook_id)
    query = parse_query(LogQuery, request.GET)
    page = log_of(webhook, query)
    is_new = request.session.pop(SECRET_TO_SHOW, None) == webhook.pk
    context = {
        "webhook": webhook,
        "secret": secret_from(webhook.seed) if is_new else None,
        "form": form,
        "status": query.status,
        "statuses": Delivery.Status.choices,
        "deliveries": page.rows,
        "next_cursor": page.next_cursor,
        "days_kept": KEPT_FOR.days,
        "now": timezone.now(),
    }
    return render(request, "webhooks/webhook.html", context, status=422 if form.errors else 200)


@require_POST
def switch(request: SignedInRequest, webhook_id: int, enabled: bool) -> HttpResponse:
    actions.change_webhook(actor=request.user, webhook_id=webhook_id, enabled=enabled)
    return redirect("webhooks:webhook", webhook_id)


@require_POST
def rotate_secret(request: SignedInRequest, webhook_id: int) -> HttpResponse:
    actions.rotate_secret(actor=request.user, webhook_id=webhook_id)
    return _show_secret(request, webhook_id)


@require_POST
def remove(request: SignedInRequest, webhook_id: int) -> HttpResponse:
    actions.remove_webhook(actor=request.user, webhook_id=webhook_id)
    messages.success(request, "The webhook is removed.")
    return redirect("webhooks:webhooks")


@require_POST
def send_test(request: SignedInRequest, webhook_id: int) -> HttpResponse:
    if cause := actions.send_test(actor=request.user, webhook_id=webhook_id).cause:
        messages.error(request, f"The test failed. {cause}")
    else:
        messages.success(request, "The test was delivered.")
    return redirect("webhooks:webhook", webhook_id)


@require_POST
def retry(
    request: SignedInRequest, webhook_id: int, delivery_id: UUID | None = None
) -> HttpResponse:
    count = actions.retry(actor=request.user, webhook_id=webhook_id, delivery_id=delivery_id)
    messages.success(request, f"Sending {count:,} notice{pluralize(count)} again.")
    return redirect("webhooks:webhook", webhook_id)


def _show_secret(request: SignedInRequest, webhook_id: int) -> HttpResponse:
    request.session[SECRET_TO_SHOW] = webhook_id
    return redirect("webhooks:webhook", webhook_id)
