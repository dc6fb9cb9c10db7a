import pytest
from django.apps import apps
from django.db import models

from reviewer.answers.models import AnswerState, Claim
from spans.rows import Row

ROWS = [model for model in apps.get_models() if issubclass(model, Row)]


def columns(row):
    return {name: value for name, value in vars(row).items() if name not in ("_state", "saved")}


def by_django(model, *values, **given):
    row = model.__new__(model)
    models.Model.__init__(row, *values, **given)
    return row


def test_a_row_is_what_django_would_make():
    for model in ROWS:
        key = {model._meta.pk.attname: 1}
        assert columns(model(**key)) == columns(by_django(model, **key))
        assert model()._state.adding

        names = [field.attname for field in model._meta.fields]
        loaded = model.from_db("default", names, range(len(names)))
        assert columns(loaded) == columns(by_django(model, *range(len(names))))
        assert (loaded._state.adding, loaded._state.db) == (False, "default")


def test_rows_share_no_default():
    assert Claim().id != Claim().id
    assert AnswerState().outdated is not AnswerState().outdated


def test_a_misspelt_column_is_refused():
    with pytest.raises(TypeError, match="txet"):
        Claim(txet="Fares are refunded.")
