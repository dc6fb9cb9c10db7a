"""The text that the evaluation set adds to an answer, or copies from it."""

from django.db.models import Exists, OuterRef, Q

from evalset.catalogue.models import Footing, Label, Listing
from evalset.models import Amendment, Mark
from evalset.runs.models import Result, Settlement
from evalset.snapshots.models import FrozenCase
from reviewer.answers.models import Citation
from reviewer.ledger.registry import Documents, Quoting, purgeable


def _whole(answer: str) -> Quoting:
    """For a row that holds quotes among its other text, and so goes with any that is purged."""

    def quoting(documents: Documents) -> Q:
        return Q(Exists(Citation.objects.filter(answer=OuterRef(answer), document__in=documents)))

    return quoting


def _cites_one_of(documents: Documents) -> Q:
    """A new answer may cite what its case never did. See `Kept.documents`."""
    ids = "|".join(map(str, documents.values_list("pk", flat=True)))
    return Q(reply__regex=rf'"documents":\[([0-9]+,)*({ids})(,|\])') if ids else Q(pk__in=[])


purgeable(Amendment, "correction", answer="decision__answer")
purgeable(FrozenCase, "content", answer="answer", quoting=_whole("answer"))
purgeable(
    Result,
    *("reply", "fingerprint"),
    answer="frozen__answer",
    quoting=_whole("frozen__answer"),
    naming=_cites_one_of,
)
# Not empty, or it would settle every result that failed the gate.
purgeable(Settlement, "note", blanks={"fingerprint": "purged"}, answer="result__frozen__answer")
purgeable(Mark, "tag", "note", answer="decision__answer")
purgeable(Label, answer="listing__answer")
purgeable(Footing, answer="listing__answer")
purgeable(Listing, answer="answer")  # After the two that are found through it.
