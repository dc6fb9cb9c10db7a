from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q

from reviewer.answers.models import Purge
from reviewer.ledger import registry
from reviewer.ledger.models import Tombstone
from reviewer.ledger.registry import Covers, Purgeable, action, state_check
from reviewer.retention.models import DocumentPurge, LegalHold, Lifting
from spans.facts import Fact
from spans.models import Document

HOLD_PLACED = action("hold.placed", Covers(LegalHold))
HOLD_LIFTED = action("hold.lifted", Covers(Lifting))
DOCUMENT_PURGED = action("document.purged", Covers(DocumentPurge))


@state_check
def only_what_was_purged_is_blank() -> Iterator[str]:
    if not Tombstone.objects.exists():
        return
    for model, purgeable in registry.purgeables.items():
        if issubclass(model, Fact):
            blanked = model._default_manager.filter(pk__in=Tombstone.objects.values("pk"))
            stray = blanked.exclude(_is_purged(purgeable)).values_list("pk", flat=True)
            for pk in stray[:1]:
                yield f"{model.__name__} {pk} was blanked, but no purge of it is on record."


def _is_purged(purgeable: Purgeable) -> Q:
    if purgeable.document:
        return Q(Exists(DocumentPurge.objects.filter(document=OuterRef(purgeable.document))))
    purged = Q(Exists(Purge.objects.filter(answer=OuterRef(purgeable.answer))))
    if purgeable.quoting:
        purged |= purgeable.quoting(Document.objects.filter(purge__isnull=False))
    if purgeable.naming:  # What it named went with its text.
        purged |= Q(Exists(DocumentPurge.objects.all()))
    return purged
