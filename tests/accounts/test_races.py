from functools import partial

import pytest

from tests.ledger.test_concurrency import at_once


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("names", [("ada", "ada"), ("Ada", "ada")])
def test_two_invitations_at_once_add_one_person(admin, names):
    invitations = (partial(admin.post, "/people", {"name": x, "roles": ["lead"]}) for x in names)
    assert sorted(reply.status_code for reply in at_once(*invitations)) == [201, 409]
