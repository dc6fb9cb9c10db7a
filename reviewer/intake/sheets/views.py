from uuid import UUID

from django.db import transaction
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import SignedInRequest, access_assistant, managed_assistants
from reviewer.accounts.forms import refusals_shown_on
from reviewer.intake.formats import READERS
from reviewer.intake.models import Import
from reviewer.intake.sheets import actions, reports
from reviewer.intake.sheets.columns import Holds
from reviewer.intake.sheets.forms import FileForm, PasteForm, describe, plan_in
from reviewer.intake.sheets.moments import DateOrder
from reviewer.intake.sheets.plans import MOST_ROWS, plan_used_before
from reviewer.intake.sheets.previews import preview_of
from reviewer.intake.sheets.tables import Encoding
from reviewer.paging import PAGE_SIZE
from reviewer.refusals import Conflict, Invalid, TooLarge
from reviewer.schemas import parse_query


def begin(request: SignedInRequest) -> HttpResponse:
    is_pasting = "paste" in request.GET
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = (PasteForm if is_pasting else FileForm)(request.user, *sent)
    if form.is_valid():
        with refusals_shown_on(form):
            try:
                return redirect("sheets:file", _upload(request, form).id)
            except TooLarge as refusal:
                form.add_error(None, str(refusal))
    context = {
        "form": form,
        "is_pasting": is_pasting,
        "imports": actions.own_imports(request.user)[:PAGE_SIZE],
        "largest_file": actions.LARGEST_FILE,
        "most_rows": MOST_ROWS,
    }
    return render(request, "sheets/import.html", context)


@transaction.atomic
def _upload(request: SignedInRequest, form: FileForm | PasteForm) -> Import:
    actor, assistant, typed = request.user, form.chosen_assistant(), form.cleaned_data
    if file := typed.get("file"):
        return actions.upload_answers(
            actor=actor, assistant=assistant, filename=file.name, file=file
        )
    pasted = {name: typed[name] for name in ("question", "answer", "passages")}
    return actions.paste_answer(actor=actor, assistant=assistant, **pasted)


def file(request: SignedInRequest, import_id: UUID) -> HttpResponse:
    upload = actions.access_import(request.user, import_id)
    show = _preview if upload.status == Import.Status.WAITING else _report
    return show(request, upload)


def _preview(request: SignedInRequest, upload: Import) -> HttpResponse:
    typed, assistant = request.POST, upload.assistant
    if (chosen := typed.get("assistant", "")).isdecimal():
        assistant = access_assistant(request.user, int(chosen[:18]))
    context: dict[str, object] = {
        "upload": upload,
        "assistant": assistant,
        "assistants": [(each.pk, describe(each)) for each in managed_assistants(request.user)],
        "formats": [(name, name) for name in READERS],
        "kinds": Holds.choices,
        "date_orders": DateOrder.choices,
        "encodings": Encoding.choices,
    }
    try:
        context["remembered"] = remembered = None if typed else plan_used_before(upload)
        context["plan"] = plan = remembered or plan_in(typed)
        context["preview"] = preview_of(upload, assistant, plan)
        if "start" in typed:
            actions.start_import(
                actor=request.user,
                upload=upload,
                assistant=assistant,
                plan=plan,
                even_if_blocked="even_if_blocked" in typed,
            )
            return redirect("sheets:file", upload.id)
    except (Invalid, Conflict, TooLarge) as refusal:
        context["refusal"] = refusal
    return render(request, "sheets/preview.html", context)


def _report(request: SignedInRequest, upload: Import) -> HttpResponse:
    query, counts = parse_query(reports.RowQuery, request.GET), reports.counts_of(upload)
    rows, next_cursor = reports.rows_of(upload, query)
    context = {
        "upload": upload,
        "counts": counts,
        "done": sum(counts.values()),
        "has_stalled": upload.status == Import.Status.RUNNING and reports.has_stalled(upload),
        "query": query,
        "rows": rows,
        "next_cursor": next_cursor,
    }
    return render(request, "sheets/report.html", context)


@require_GET
def download(request: SignedInRequest, import_id: UUID) -> StreamingHttpResponse:
    return reports.download(actions.access_import(request.user, import_id))


@require_POST
def discard(request: SignedInRequest, import_id: UUID) -> HttpResponse:
    upload = actions.access_import(request.user, import_id)
    actions.discard_import(actor=request.user, upload=upload)
    return redirect("sheets:import")
