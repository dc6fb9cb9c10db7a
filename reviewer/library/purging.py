"""The text that documents hold. Offsets stay, so comparisons, which hold nothing else, stay too."""

from reviewer.ledger.registry import purgeable
from spans.models import Content, Mark, Page, Span, Version, Voiding

purgeable(Version, "filename", "sha256", document="document")
purgeable(Voiding, "reason", document="version__document")
purgeable(
    Content, "text", blanks={"source_runs": "[]", "set_aside": "[]"}, document="version__document"
)
purgeable(Page, blanks={"runs": "[]"}, document="version__document")
purgeable(Span, "text", "gap", "section", document="version__document")
purgeable(Mark, document="document")
