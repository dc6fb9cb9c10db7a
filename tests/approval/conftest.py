import pytest

from tests import workspace
from tests.workspace import RECEIPT_RULE, claim, quoting


@pytest.fixture
def passed(helpdesk, reviewer, teammate):
    """Makes a high-risk answer whose two claims have passed both reviews."""

    def passed(**fields):
        receipts = claim("Receipts are due in 30 days.", quoting(RECEIPT_RULE))
        answer = helpdesk.submit(claim(), receipts, risk="high", **fields)
        for each in answer["claims"]:
            reviewer.decide(each)
            teammate.decide(each)
        return answer

    return passed


@pytest.fixture
def second_lead(db):
    return workspace.person("second lead", "lead")
