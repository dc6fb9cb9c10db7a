from django import forms

from reviewer.accounts.models import Assistant


def _assistants() -> list[tuple[str, str]]:
    return [("", "All assistants"), *Assistant.objects.order_by("name").values_list("name", "name")]


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address", widget=forms.URLInput({"placeholder": "https://example.com/hooks"})
    )
    assistant = forms.TypedChoiceField(
        label="Covers", choices=_assistants, required=False, empty_value=None
    )
