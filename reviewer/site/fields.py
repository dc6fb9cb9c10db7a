"""How every form draws its fields."""

from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates


class PlainField(forms.BoundField):
    """Its label has no colon, and its text runs in the direction of what is typed."""

    def __init__(self, form: forms.BaseForm, field: forms.Field, name: str) -> None:
        super().__init__(form, field, name)
        field.label_suffix = ""

    def build_widget_attrs(
        self, attrs: dict[str, Any], widget: forms.Widget | None = None
    ) -> dict[str, Any]:
        is_text = isinstance(widget or self.field.widget, forms.TextInput | forms.Textarea)
        return super().build_widget_attrs(attrs | {"dir": "auto"} if is_text else attrs, widget)


class Renderer(DjangoTemplates):
    bound_field_class = PlainField
