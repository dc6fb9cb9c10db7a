from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib.auth.password_validation import validate_password

from reviewer.accounts.limits import TooManyAttempts
from reviewer.refusals import Conflict, Invalid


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
