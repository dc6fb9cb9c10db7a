"""The page that issues a corrected answer."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier
from reviewer.answers.models import Citation
from reviewer.intake.corrections.editor import Editor, Row
from reviewer.intake.corrections.issuing import issue_correction, require_correctable
from reviewer.intake.corrections.lines import Faults
from reviewer.intake.corrections.prefill import Prefill, access_prefill
from reviewer.refusals import Conflict, Invalid, Refusal
from reviewer.review import picker
from reviewer.review.attachments import check_attachments
from reviewer.review.exhibits import label
from reviewer.review.picker_panel import panel, stand_in
from reviewer.review.queue import decidable_by, free_for
from spans.facts import new_id


@require_http_methods(["GET", "POST"])
def correct(request: SignedInRequest, answer_id: UUID) -> HttpResponse:
    person, prefill = request.user, access_prefill(request.user, answer_id)
    if request.method == "GET":
        require_correctable(prefill.dossier)
        return _form(request, prefill, Editor.starting_from(prefill))
    editor = Editor.sent_as(request.POST)
    if "issue" not in request.POST:
        editor.press(request.POST.get("press", ""))
        return _form(request, prefill, editor)
    try:
        given = editor.correction(person, prefill.dossier.answer)
        issued = issue_correction(actor=person, answer_id=answer_id, given=given)
    except (Invalid, Conflict) as refusal:
        return _form(request, access_prefill(person, answer_id), editor, refusal)
    return _onward(request, issued.dossier)


def _onward(request: SignedInRequest, corrected: Dossier) -> HttpResponse:
    free = decidable_by(request.user).filter(free_for(request.user, timezone.now()))
    if slot := free.filter(answer=corrected.answer).order_by("claim__number").first():
        return redirect("review:claim", slot.claim_id)
    messages.success(request, "The corrected answer is issued.")
    return redirect("review:answer", corrected.answer.id)


def _form(
    request: SignedInRequest, prefill: Prefill, editor: Editor, refusal: Refusal | None = None
) -> HttpResponse:
    numbers = {row: number for number, row in enumerate(editor.kept, start=1)}
    faults = refusal.by_number if isinstance(refusal, Faults) else {}
    evidence = {row: _evidence(request.user, prefill, row) for row in editor.rows}
    citations = [citation for its_own, _ in evidence.values() for citation in its_own]
    exhibits = dict(zip(citations, label(prefill.dossier, citations), strict=True))
    cards = [
        {
            "row": row,
            "number": numbers.get(row),
            "offer": row.replaces and prefill.offers.get(row.replaces),
            "exhibits": [exhibits[citation] for citation in its_own],
            "fault": faults.get(numbers.get(row, 0), fault),
        }
        for row, (its_own, fault) in evidence.items()
    ]
    context = {"answer": prefill.dossier.answer, "editor": editor, "cards": cards}
    if editor.picking:
        context["picker"] = _picker(request.user, prefill, editor.picking, request.POST)
    status = refusal.status if refusal else 200
    return render(
        request, "corrections/correct.html", context | {"refusal": refusal}, status=status
    )


def _evidence(person: Person, prefill: Prefill, row: Row) -> tuple[list[Citation], str]:
    """With the cause, if what was chosen cannot be cited."""
    if not row.chosen:
        offer = row.replaces and prefill.offers.get(row.replaces)
        return offer.evidence if offer else [], ""
    try:
        given = picker.chosen_citations(person, prefill.dossier.answer, row.chosen)
        return check_attachments(person, prefill.dossier, new_id(), given), ""
    except Refusal as refusal:
        return [], str(refusal)


def _picker(person: Person, prefill: Prefill, row: Row, form: QueryDict) -> dict[str, object]:
    offer = row.replaces and prefill.offers.get(row.replaces)
    entry = stand_in(row.text, offer.evidence if offer else [])
    return panel(person, prefill.dossier, entry, row.chosen, form)
