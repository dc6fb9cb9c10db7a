import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from pydantic import ValidationError

from reviewer.accounts.limits import TooManyAttempts
from reviewer.refusals import Conflict, Invalid
from reviewer.schemas import MOST_ERRORS_NAMED, InputT, describe


class FirstAdminForm(forms.Form):
    name = forms.CharField(
        label="Your name",
        max_length=150,
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}),
    )
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 12 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=40,
        help_text="From your authenticator app, or one of your recovery codes.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "one-time-code"}),
    )


class FirstCodeForm(forms.Form):
    code = forms.CharField(
        label="The code that the app now shows",
        max_length=40,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code"}),
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput({"autofocus": True, "autocomplete": "current-password"}),
    )


class PasswordAndCodeForm(CodeForm, PasswordForm):
    pass


class TokenForm(forms.Form):
    token_name = forms.CharField(label="What the token is for", max_length=100)


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """The form comes back with the cause, and with all that was typed."""
    try:
        yield
    except (Invalid, Conflict, TooManyAttempts) as refusal:
        form.add_error(None, str(refusal))
    except forms.ValidationError as error:
        form.add_error(None, error)


def parse_form(schema: type[InputT], typed: Mapping[str, object]) -> InputT:
    """An empty field is one left out. A refusal is in sentences, as a page words them."""
    given = {name: typed[name] for name in schema.model_fields if typed.get(name, "") != ""}
    try:
        return schema.model_validate(given)
    except ValidationError as error:
        sentences = dict.fromkeys(map(_sentence, error.errors()[:MOST_ERRORS_NAMED]))
        raise Invalid(" ".join(sentences)) from None


def _sentence(error: Mapping[str, Any]) -> str:
    cause = "is required" if error["type"] == "missing" else describe([{**error, "loc": ()}])
    if error["loc"]:
        label = str(error["loc"][0]).replace("_", " ")
        cause = re.sub(r"^\w+ (?=should )", "", cause)  # As in "Input should be a valid date".
        is_predicate = re.match("(is|should|must|can|contains) ", cause)
        cause = f"{label} {cause}" if is_predicate else f"{label}: {cause}"
    return f"{cause[:1].upper()}{cause[1:].removesuffix('.')}."
