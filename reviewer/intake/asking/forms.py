from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from reviewer.accounts.models import Assistant, Person, Risk
from reviewer.intake.asking.composing import LONGEST_QUESTION
from spans.models import EVERYONE


class QuestionForm(forms.Form):
    question = forms.CharField(
        label="Your question",
        max_length=LONGEST_QUESTION,
        widget=forms.Textarea({"rows": 3, "autofocus": True, "dir": "auto"}),
    )
    assistant = forms.TypedChoiceField(
        label="Who answers",
        coerce=int,
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": "That assistant cannot be asked. Choose another."},
    )

    def __init__(self, data: QueryDict | None, *, assistants: Sequence[Assistant]) -> None:
        super().__init__(data)
        field: Any = self.fields["assistant"]
        field.choices = [(each.pk, f"{each.name}: {_WAIT[each.risk]}") for each in assistants]
        field.initial = assistants[0].pk if assistants else None


_WAIT: dict[str, str] = {
    Risk.LOW: "you see its answer at once, not reviewed",
    Risk.STANDARD: "you see its answer once a reviewer has approved it",
    Risk.HIGH: "you see its answer after two reviews and a signature",
}


class OpeningForm(forms.Form):
    name = forms.CharField(label="Name of the assistant", max_length=150, initial="Library")
    risk = forms.ChoiceField(
        label="Whoever asks sees the answer",
        choices=[
            (Risk.STANDARD, "Once a reviewer has accepted every claim."),
            (Risk.LOW, "At once, marked as not reviewed. A sample is reviewed afterwards."),
        ],
        widget=forms.RadioSelect,
        initial=Risk.STANDARD,
    )
    reviewers = forms.ChoiceField(
        label="Reviewed by", help_text="The reviewers in this group see the questions."
    )

    def __init__(self, data: QueryDict | None, *, lead: Person) -> None:
        super().__init__(data)
        names = [*sorted(lead.group_names - {EVERYONE}), EVERYONE]
        self.fields["reviewers"].choices = [(x, x) for x in names]  # type: ignore[attr-defined]
