import pytest

from tests import workspace


@pytest.fixture
def librarian(db):
    return workspace.person("librarian", "librarian", groups=["hr"])


@pytest.fixture
def salaries(db):
    return workspace.document("salaries", "Directors earn a zebra bonus.", groups=["board"])
