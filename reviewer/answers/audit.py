from collections.abc import Iterator

from django.db.models import Q

from reviewer.answers.models import Answer, Audience, Citation, Claim, Offer, Purge, Source
from reviewer.ledger.registry import Covers, action, state_check

ANSWER_SUBMITTED = action(
    "answer.submitted",
    Covers(Answer),
    Covers(Source, "answer_id"),
    Covers(Claim, "answer_id"),
    Covers(Citation, "answer_id", only=Q(decision_id=None, replaces_id=None)),
)
ANSWER_COMPOSED = action("answer.composed", Covers(Offer, "answer_id"))
ANSWER_PURGED = action("answer.purged", Covers(Purge, "answer_id"))


@state_check
def audiences_match_their_keys() -> Iterator[str]:
    for audience in Audience.objects.prefetch_related("readerships").iterator(2000):
        if audience.key != Audience.key_for(each.key for each in audience.readerships.all()):
            yield f"Audience {audience.pk} was altered."
