from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import forms

from reviewer.library.dates import parse_moment
from reviewer.refusals import Invalid
from spans.extraction import SUFFIXES


class VersionForm(forms.Form):
    file = forms.FileField(
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        help_text="PDF, Markdown or plain text.",
    )
    effective_from = forms.CharField(
        label="In force from",
        required=False,
        widget=forms.TextInput({"type": "date"}),
        help_text="Leave empty if it is in force now.",
    )

    def clean_effective_from(self) -> datetime | None:
        typed = self.cleaned_data["effective_from"]
        try:
            return parse_moment(typed) if typed else None
        except Invalid as cause:
            raise forms.ValidationError(str(cause)) from None


class DocumentForm(VersionForm):
    key = forms.CharField(
        required=False,
        max_length=200,
        help_text="The name that assistants cite it by. By default, the file's name.",
    )
    title = forms.CharField(
        required=False, max_length=300, help_text="By default, the title in the file."
    )
    groups = forms.MultipleChoiceField(
        label="Who may read it",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one group."},
    )

    field_order = ["file", "groups"]

    def __init__(self, *args: Any, groups: Iterable[str]) -> None:
        super().__init__(*args)
        field = self.fields["groups"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(name, name) for name in sorted(groups)]


class PlaceForm(forms.Form):
    """The passage that a link points to, and where in the text the page begins."""

    start = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    end = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    at = forms.IntegerField(required=False, min_value=0, max_value=10**9)
