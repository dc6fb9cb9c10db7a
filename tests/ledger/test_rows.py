from reviewer.answers.models import Citation
from reviewer.ledger.rows import stand_ins
from tests.workspace import FARE_RULE


def test_a_stand_in_has_its_models_properties_and_fetches_other_columns(
    helpdesk, django_assert_num_queries
):
    helpdesk.submit()
    stored = Citation.objects.get()
    (citation,) = stand_ins(Citation.objects.all(), "start", "end")
    with django_assert_num_queries(0):
        assert (citation.id, citation.range) == (str(stored.id), stored.range)
    with django_assert_num_queries(2):
        assert (citation.quote, citation.claim_id) == (FARE_RULE, str(stored.claim_id))
