"""Evidence that a reviewer attaches. It passes the same gate as the assistant's own."""

from collections.abc import Sequence
from uuid import UUID

from reviewer.accounts.models import Person
from reviewer.answers.dossier import Dossier
from reviewer.answers.gate import Gate, Occasion
from reviewer.answers.inputs import CitationIn
from reviewer.answers.models import Citation
from reviewer.refusals import Invalid
from spans.freshness import Freshness


def check_attachments(
    reviewer: Person, dossier: Dossier, claim_id: UUID, given: Sequence[CitationIn]
) -> list[Citation]:
    """Unsaved citations. The dossier gains the timelines of their documents."""
    if not given:
        return []
    answer = dossier.answer
    # Only sources that a claim cites: the answer's audience was not checked against the others.
    cited = {c.source_id for entry in dossier.entries for c in entry.cited if c.source_id}
    sources = {source.label: source for source in answer.sources.filter(pk__in=cited)}
    keys = [source.document_key for source in sources.values()]
    gate = Gate(answer.assistant, given, keys, reviewer=reviewer)
    occasion = Occasion(answer, sources, dossier.as_of)
    citations = [gate.check(each, claim_id, occasion) for each in given]
    dossier.timelines = gate.shelf.timelines | dossier.timelines

    in_library = {c.source_id for entry in dossier.entries for c in entry.cited if c.document_id}
    for citation in citations:
        if citation.source_id and citation.source_id in in_library and not citation.document_id:
            raise Invalid("The passage is from a document that may no longer be cited.")
        if citation.violation:
            raise Invalid(f"The evidence fails the gate ({citation.violation}). {citation.detail}")
        if dossier.freshness(citation) not in (Freshness.CURRENT, Freshness.UNKNOWN):
            raise Invalid("The evidence is not from the version in force. Choose it again.")
    return citations
