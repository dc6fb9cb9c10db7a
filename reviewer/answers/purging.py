"""The text that answers hold."""

from django.db.models import Exists, OuterRef, Q

from reviewer.answers.models import Answer, Citation, Claim, Source
from reviewer.ledger.registry import Documents, purgeable


def copies_of(documents: Documents) -> Q:
    """The sources that were found in the documents, or that say they come from them."""
    found = Citation.objects.filter(
        answer=OuterRef("answer"), source=OuterRef("pk"), document__in=documents
    )
    return Q(document_key__in=documents.values("key")) | Q(Exists(found))


def _quoting(documents: Documents) -> Q:
    copies = Source.objects.filter(copies_of(documents), pk=OuterRef("source"))
    return Q(document__in=documents) | Q(Exists(copies))


purgeable(
    Answer,
    *("digest", "question", "prose", "requester_id", "requester_key", "risk_reason"),
    blanks={"unknowns": [], "suggestions": [], "requester_groups": [], "metadata": "{}"},
    answer="id",
)
purgeable(Claim, "text", answer="answer")
purgeable(Source, "label", "title", "url", "text", answer="answer", quoting=copies_of)
purgeable(Citation, "url", "quote", "detail", answer="answer", quoting=_quoting)
