from typing import Any

from django import forms
from django.http import QueryDict

from reviewer.accounts.actors import Actor, managed_assistants
from reviewer.accounts.forms import parse_form
from reviewer.accounts.models import Assistant
from reviewer.intake.sheets.actions import add_observed_assistant
from reviewer.intake.sheets.plans import Plan

FIRST_NAME = "Our assistant"


class AssistantForm(forms.Form):
    """One of those that the lead manages, or a new one."""

    assistant = forms.ModelChoiceField(
        Assistant.objects.none(), required=False, empty_label="A new assistant, in observe mode"
    )
    name = forms.CharField(label="Its name", max_length=150, required=False, initial=FIRST_NAME)

    def __init__(self, actor: Actor, *sent: Any) -> None:
        super().__init__(*sent)
        assistants = managed_assistants(actor)
        self.initial = {"assistant": assistants.first()}
        self.actor = actor
        field: Any = self.fields["assistant"]
        field.queryset, field.label_from_instance = assistants, describe

    def chosen_assistant(self) -> Assistant:
        chosen: Assistant | None = self.cleaned_data["assistant"]
        return chosen or add_observed_assistant(actor=self.actor, name=self.cleaned_data["name"])


class FileForm(AssistantForm):
    file = forms.FileField(allow_empty_file=True)


class PasteForm(AssistantForm):
    question = forms.CharField(widget=forms.TextInput({"dir": "auto"}))
    answer = forms.CharField(
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="[1] cites the first passage. With no markers, each claim cites them all.",
    )
    passages = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="The text that the answer rests on, with an empty line between passages.",
    )


def describe(assistant: Assistant) -> str:
    return f"{assistant.name} ({assistant.mode} mode)"


def plan_in(typed: QueryDict) -> Plan:
    """Columns that were chosen for one table mean nothing in another."""
    given: dict[str, object] = {x: typed[x] for x in Plan.model_fields if typed.get(x)}
    if typed.get("shown_worksheet", "") != typed.get("worksheet", ""):
        given.pop("heading_row", None)
    elif typed.get("shown_heading_row", "") == typed.get("heading_row", ""):
        chosen = (name for name in typed if name.startswith("column_"))
        given["columns"] = {name.removeprefix("column_"): typed[name] for name in chosen}
    return parse_form(Plan, given)
