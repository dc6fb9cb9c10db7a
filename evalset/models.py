from django.db import models

from evalset.catalogue import models as catalogue_models  # noqa: F401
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
    chose_evidence = models.BooleanField(help_text="If not, it carried the earlier forward.")

    class Meta:
        constraints = [models.UniqueConstraint("decision", "number", name="amendment_turn")]


class Deed(models.TextChoices):
    ADDED = "added", "added it as a case"
    TAGGED = "tagged", "tagged it"
    UNTAGGED = "untagged", "removed the tag"
    LEFT_OUT = "left_out", "left it out of exports"
    PUT_BACK = "put_back", "put it back in exports"


class Mark(Fact):
    """Something that a lead did to a case, other than to its right answer."""

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    person = models.ForeignKey(Person, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField()
    deed = models.CharField(max_length=10, choices=Deed)
    tag = models.TextField(blank=True)
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("decision", "number", name="mark_turn")]
        indexes = [models.Index(fields=["deed", "decision"], name="marks_by_deed")]
