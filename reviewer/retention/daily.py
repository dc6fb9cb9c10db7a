from reviewer.answers.models import Answer, Purge
from reviewer.retention.answers import blank_text
from reviewer.retention.documents import blank_quotes
from reviewer.retention.periods import purge_expired, with_a_period
from reviewer.retention.tidying import tidy
from spans.models import Document


def purge_what_is_due() -> None:
    """The daily job. With no period set and nothing purged on request, it changes nothing."""
    for assistant in with_a_period():
        for _ in purge_expired(assistant):
            pass
    finish_earlier_purges()


def finish_earlier_purges() -> None:
    """A check or a snapshot that was under way may have written text back, or a hold kept some."""
    documents = Document.objects.filter(purge__isnull=False)
    if documents.exists():
        blank_quotes(documents)
    if Purge.objects.exists():
        blank_text(Answer.objects.filter(purge__isnull=False))
        tidy()
