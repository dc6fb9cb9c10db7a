from django.db import models

from evalset.runs import models as run_models  # noqa: F401
from evalset.snapshots import models as snapshot_models  # noqa: F401
from reviewer.accounts.models import Person
from reviewer.review.models import Decision
from spans.facts import Fact


class Amendment(Fact):
    """A case's right answer, as a lead confirmed or rewrote it. Its id attaches its evidence."""

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    correction = models.TextField(blank=True, help_text="Blank: the sources do not answer this.")

    class Meta:
        constraints = [models.UniqueConstraint("decision", "number", name="amendment_turn")]
