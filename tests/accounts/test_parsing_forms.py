import pytest

from reviewer.accounts.forms import parse_form
from reviewer.intake.corrections.inputs import CorrectionIn
from reviewer.intake.sheets.plans import Plan
from reviewer.refusals import Invalid
from reviewer.retention.inputs import ReasonIn


@pytest.mark.parametrize(
    ("schema", "typed", "words"),
    [
        (ReasonIn, {"reason": "", "csrfmiddlewaretoken": "x"}, "Reason is required."),
        (ReasonIn, {"reason": " "}, "Reason must not be blank."),
        (Plan, {"heading_row": "99"}, "Heading row should be less than or equal to 50."),
        (CorrectionIn, {"claims": []}, "Keep at least one claim, or say what is unknown."),
    ],
)
def test_a_page_is_refused_in_sentences(schema, typed, words):
    with pytest.raises(Invalid) as refusal:
        parse_form(schema, typed)
    assert str(refusal.value) == words
