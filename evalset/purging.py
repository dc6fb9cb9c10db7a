"""The text that the evaluation set adds to an answer, or copies from it."""

from django.db.models import Exists, OuterRef, Q

from evalset.catalogue.models import Footing, Label, Listing
from evalset.models import Amendment, Mark
from evalset.runs.models import Result, Settlement, WaitingAnswer
from evalset.snapshots.models import FrozenCase
from reviewer.answers.models import Citation
from reviewer.ledger.registry import Documents, Quoting, purgeable


def _whole(answer: str) -> Quoting:
    """For a row that holds quotes among its other text, and so goes with any that is purged."""

    def quoting(documents: Documents) -> Q:
        return Q(Exists(Citation.objects.filter(answer=OuterRef(answer), document__in=documents)))

    return quoting


def _citing(reply: str) -> Quoting:
    """A new answer may cite what its case never did. See `Kept.documents`."""

    def naming(documents: Documents) -> Q:
        ids = "|".join(map(str, documents.values_list("pk", flat=True)))
        lists_one = rf'"documents":\[([0-9]+,)*({ids})(,|\])'
        return Q(**{f"{reply}__regex": lists_one}) if ids else Q(pk__in=[])

    return naming


purgeable(Amendment, "correction", answer="decision__answer")
purgeable(FrozenCase, "content", answer="answer", quoting=_whole("answer"))
purgeable(
    Settlement,  # Before the result that it is found through.
    "note",
    # Not empty, or it would settle every result that failed the gate.
    blanks={"fingerprint": "purged"},
    answer="result__frozen__answer",
    quoting=_whole("result__frozen__answer"),
    naming=_citing("result__reply"),
)
purgeable(
    Result,
    *("reply", "fingerprint", "likeness"),
    answer="frozen__answer",
    quoting=_whole("frozen__answer"),
    naming=_citing("reply"),
)
purgeable(WaitingAnswer, answer="frozen__answer")
purgeable(Mark, "tag", "note", answer="decision__answer")
purgeable(Label, answer="listing__answer")
purgeable(Footing, answer="listing__answer")
purgeable(Listing, answer="answer")  # After the two that are found through it.
