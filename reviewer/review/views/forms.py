"""From the review screen's one form to a decision."""

from uuid import UUID

from django.http import QueryDict

from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.forms import parse_form
from reviewer.answers.access import access_claim
from reviewer.review.inputs import DecisionIn
from reviewer.review.models import Decision, Verdict
from reviewer.review.picker import chosen_citations

# The form always sends every field, also those of a panel that was opened and cancelled.
_FIELDS: dict[str, tuple[str, ...]] = {
    Verdict.REJECT: ("reason", "correction", "unanswerable", "failing_words"),
    Verdict.ESCALATE: ("note",),
}


def decision_from(request: SignedInRequest, claim_id: UUID) -> DecisionIn:
    sent, verdict = request.POST, request.POST.get("verdict", "")
    names = ("verdict", "seen", *_FIELDS.get(verdict, ()))
    # Browsers may send each line break in a text area as CRLF.
    fields: dict[str, object] = {
        name: value.replace("\r\n", "\n") for name in names if (value := sent.get(name))
    }
    if fields.get("unanswerable"):
        fields.pop("correction", None)
    if verdict in (Verdict.ACCEPT, Verdict.REJECT) and (chosen := sent.getlist("evidence")):
        answer = access_claim(request.user, claim_id).answer
        fields["citations"] = chosen_citations(request.user, answer, chosen)
    return parse_form(DecisionIn, fields)


def form_of(decision: Decision) -> QueryDict:
    """What was typed for a decision, so that one undone for a slip need not be typed again."""
    form = QueryDict(mutable=True)
    names = _FIELDS.get(decision.verdict, ())
    form.update({name: value for name in names if (value := getattr(decision, name))})
    return form
