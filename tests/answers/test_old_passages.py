"""Whatever matching forgives, the look-up that comes before it must forgive too."""

import pytest

from reviewer.jobs import outbox
from tests import workspace
from tests.workspace import claim

LONG = "Staff travelling abroad can't claim reimbursement above the standard nightly hotel rate."
SHORT = "Staff can't claim reimbursement abroad."
WRITTEN = {
    "a soft line break": ("reimbursement", "reim\u00ad\nbursement"),
    "a zero-width space": ("reimbursement", "reim\u200bbursement"),
    "a letter for an apostrophe": ("can't", "can\u02bct"),
    "emphasis inside a word": ("reimbursement", "**re**imbursement"),
}
ONLY_IN_THE_LIBRARY = {"a footnote mark": ("reimbursement", "reimbursement[2]")}
IN_BOTH = {"a link in plain text": ("reimbursement", "[reimbursement](https://example.com/a/b)")}
CASES = {
    **{f"{name} in the library": (edit, ("", "")) for name, edit in WRITTEN.items()},
    **{f"{name} in the passage": (("", ""), edit) for name, edit in WRITTEN.items()},
    **{name: (edit, ("", "")) for name, edit in ONLY_IN_THE_LIBRARY.items()},
    **{name: (edit, edit) for name, edit in IN_BOTH.items()},
}


def send(observed, passage):
    sources = [{"id": "1", "text": passage}]
    return observed.submit(claim("Hotels are capped.", {"source": "1"}), sources=sources)


@pytest.mark.parametrize("rule", [LONG, SHORT], ids=["long", "short"])
@pytest.mark.parametrize("case", CASES)
def test_superseded_text_never_passes_as_unknown(observed, rule, case):
    held, sent = (rule.replace(*edit) for edit in CASES[case])
    workspace.document("hotels", f"Book early.\n\n{held}\n\nKeep the bill.", suffix=".txt")
    workspace.document("hotels", "Book early.\n\nKeep the bill.", suffix=".txt")
    (its_claim,) = send(observed, sent)["claims"]
    assert [each["code"] for each in its_claim["violations"]] == ["source_changed"]


@pytest.mark.parametrize("rule", [LONG, SHORT], ids=["long", "short"])
@pytest.mark.parametrize("case", CASES)
def test_a_passage_is_found_in_a_later_upload(observed, rule, case):
    held, sent = (rule.replace(*edit) for edit in CASES[case])
    answer = send(observed, sent)
    outbox.run_due()
    workspace.document("hotels", f"Book early.\n\n{held}\n\nKeep the bill.", suffix=".txt")
    assert observed.answer(answer)["claims"][0]["citations"][0]["freshness"] == "current"
