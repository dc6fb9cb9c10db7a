from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from reviewer.accounts.actors import SignedInRequest, access_assistant, managed_assistants
from reviewer.accounts.assistants import (
    add_assistant,
    change_assistant,
)
from reviewer.accounts.forms import parse_form, refusals_shown_on
from reviewer.accounts.models import Assistant
from reviewer.accounts.risk_rules import RiskRule
from reviewer.accounts.views.tokens import token_panel
from reviewer.site.assistants.forms import NewAssistantForm, RuleForm, TermsForm
from reviewer.site.assistants.rules import resolved


def assistants(request: SignedInRequest) -> HttpResponse:
    lead, managed = request.user, managed_assistants(request.user)
    form = NewAssistantForm(request.POST or None, lead=lead)
    if form.is_valid():
        with refusals_shown_on(form):
            added = add_assistant(actor=lead, **form.cleaned_data)
            messages.success(request, f"{added.name} is added.")
            return redirect("assistants:assistant", added.pk)
    return render(request, "assistants/list.html", {"assistants": managed, "form": form})


def assistant(request: SignedInRequest, assistant_id: int) -> HttpResponse:
    lead, found = request.user, access_assistant(request.user, assistant_id)
    posted = {name: request.POST for name in ("terms", "add_rule") if name in request.POST}
    form = TermsForm(posted.get("terms"), lead=lead, initial=found.recorded_settings())
    rule_form = RuleForm(posted.get("add_rule"), prefix="rule")
    rules = [RiskRule.model_validate(each) for each in found.risk_rules]
    if form.is_valid():
        with refusals_shown_on(form):
            return _save(request, found, **form.cleaned_data)
    if rule_form.is_valid():
        with refusals_shown_on(rule_form):
            added = resolved(lead, [parse_form(RiskRule, rule_form.cleaned_data)])
            return _save(request, found, risk_rules=list(dict.fromkeys([*rules, *added])))
    if dropped := request.POST.get("drop_rule"):
        return _save(
            request, found, risk_rules=[x for x in rules if x.model_dump_json() != dropped]
        )
    context = {"assistant": found, "form": form, "rule_form": rule_form, "rules": rules}
    return render(request, "assistants/assistant.html", context | token_panel(request, found))


def _save(request: SignedInRequest, found: Assistant, **terms: object) -> HttpResponse:
    change_assistant(actor=request.user, assistant=found, **terms)
    messages.success(request, "Saved. Answers already sent keep their mode, risk and reviewers.")
    return redirect("assistants:assistant", found.pk)
