from django import forms

from reviewer.accounts.models import Role
from spans.models import EVERYONE, Group

ROLES = {
    Role.READER: "Reader: asks, and reads their own answers",
    Role.REVIEWER: "Reviewer: decides claims",
    Role.LIBRARIAN: "Librarian: manages documents",
    Role.LEAD: "Lead: all of those, sign-off and insights",
    Role.AUDITOR: "Auditor: reads the record, changes nothing",
    Role.ADMIN: "Admin: manages people and settings",
}


def _group_choices() -> list[tuple[str, str]]:
    return list(Group.objects.exclude(name=EVERYONE).order_by("name").values_list("name", "name"))


class AccessForm(forms.Form):
    roles = forms.MultipleChoiceField(
        choices=ROLES.items(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one role."},
    )
    groups = forms.MultipleChoiceField(
        choices=_group_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Roles say what someone may do, and groups say to which documents.",
    )


class InvitationForm(AccessForm):
    name = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "off"}))

    field_order = ["name"]


class NameForm(forms.Form):
    name = forms.CharField(max_length=150)


class PolicyForm(forms.Form):
    # Not a checkbox, for which a missing or garbled value would mean "off".
    codes = forms.ChoiceField(choices=[("required", "Required"), ("optional", "Optional")])
