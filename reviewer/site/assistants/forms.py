"""An assistant's settings, in a lead's words. `Terms` checks them."""

from typing import Any

from django import forms
from django.http import QueryDict

from reviewer.accounts.models import Declines, Mode, Person, Risk
from reviewer.support.kinds import Kind
from spans.models import EVERYONE

MODES = [
    (Mode.ENFORCE, "Enforce: an answer with a missing or faulty citation is refused."),
    (Mode.OBSERVE, "Observe: it is queued with its faults shown, so you see the rate first."),
]
RISKS = [
    (Risk.LOW, "Low: released once it passes the gate. A sample is reviewed afterwards."),
    (Risk.STANDARD, "Standard: one reviewer accepts every claim."),
    (Risk.HIGH, "High: two reviewers, separately, and then a lead's signature."),
]
ASKING = [
    (False, "Not offered: it is an outside system that sends its own answers."),
    (True, "Offered: people ask it, and Claimdesk answers from the library."),
]
DECLINES = [
    (Declines.RARELY, "Rarely: it answers from anything that bears on the question."),
    (Declines.SOMETIMES, "Sometimes: it declines unless a passage covers the main point."),
    (Declines.READILY, "Readily: it declines unless a passage covers nearly all of it."),
]


class TermsForm(forms.Form):
    mode = forms.ChoiceField(choices=MODES, widget=forms.RadioSelect, initial=Mode.ENFORCE)
    risk = forms.ChoiceField(choices=RISKS, widget=forms.RadioSelect, initial=Risk.STANDARD)
    reviewers = forms.ChoiceField(label="Reviewed by", help_text="The reviewers in this group.")
    groups = forms.MultipleChoiceField(
        label="It may also cite documents of",
        help_text="Besides those open to everyone.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    user_groups = forms.MultipleChoiceField(
        label="All who ask it are in",
        help_text="Otherwise each answer must name its asker's groups.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    sample_percent = forms.IntegerField(
        label="Sample, in percent",
        help_text="Of its low-risk answers and its declined ones, how many are reviewed.",
        min_value=0,
        max_value=100,
        initial=10,
    )
    review_hours = forms.IntegerField(
        label="Hours until a review is due",
        help_text="What is due comes first in the queue. Empty: no due time.",
        min_value=1,
        required=False,
    )
    lifetime_days = forms.IntegerField(
        label="Days until an answer is retired",
        help_text="Also those already sent, and for good. Empty: never.",
        min_value=1,
        required=False,
    )
    open_to_asking = forms.BooleanField(
        label="On the Ask page",
        widget=forms.RadioSelect(choices=ASKING),
        initial=False,
        required=False,
    )
    declines = forms.ChoiceField(
        label="Asked here, it declines", choices=DECLINES, widget=forms.RadioSelect, required=False
    )

    def __init__(self, data: QueryDict | None, *, lead: Person, **kwargs: Any) -> None:
        super().__init__(data, **kwargs)
        own = [(name, name) for name in sorted(lead.group_names - {EVERYONE})]
        self.fields["reviewers"].choices = [*own, (EVERYONE, EVERYONE)]  # type: ignore[attr-defined]
        for name in ("groups", "user_groups"):
            self.fields[name].choices = own  # type: ignore[attr-defined]
            if not own:
                del self.fields[name]

    def clean_declines(self) -> str:
        return str(self.cleaned_data["declines"] or self.initial["declines"])


class NewAssistantForm(TermsForm):
    name = forms.CharField(max_length=150)
    sample_percent = review_hours = lifetime_days = declines = None  # type: ignore[assignment]
    field_order = ["name"]


class RuleForm(forms.Form):
    when = forms.ChoiceField(
        label="When an answer",
        choices=[
            ("document", "cites the document"),
            ("kind", "has a claim of the kind"),
            ("metadata", "has metadata that meets the test"),
        ],
    )
    value = forms.CharField(
        label="Which",
        max_length=200,
        help_text=f"A document's key; one of {', '.join(Kind)}; or a test such as amount > 10000.",
    )
    risk = forms.ChoiceField(label="Raise it to", choices=Risk.choices[:0:-1])
