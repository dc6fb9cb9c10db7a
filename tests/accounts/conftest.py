import pytest

from tests import workspace


@pytest.fixture
def admin(db):
    return workspace.person("the admin", "admin", groups=())
