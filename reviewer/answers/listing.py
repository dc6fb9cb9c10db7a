"""The list of answers, for the page and the API alike."""

from django.db.models import Q, QuerySet

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.answers.access import visible_answers
from reviewer.answers.dossier import Dossier, load_dossiers
from reviewer.answers.models import Citation, Claim, Violation
from reviewer.answers.scope import Scope
from reviewer.answers.status import Status
from reviewer.paging import paginate
from reviewer.schemas import Name
from spans.compiled import compiled
from spans.models import Document


class AnswerFilter(Scope):
    q: Name | None = None
    status: Status | None = None
    document: Name | None = None
    violation: Violation | None = None
    external_id: Name | None = None
    cursor: Name | None = None


def list_answers(actor: Actor, wanted: AnswerFilter) -> tuple[list[Dossier], str | None]:
    answers = wanted.narrow(visible_answers(actor))
    if wanted.q:
        answers = answers.filter(Q(question__icontains=wanted.q) | Q(external_id=wanted.q))
    if wanted.status:
        answers = answers.filter(state__status=wanted.status)
    if wanted.external_id:
        answers = answers.filter(external_id=wanted.external_id)
    if wanted.document:
        answers = answers.filter(pk__in=citing(actor, wanted.document).values("answer"))
    if wanted.violation == Violation.NO_SUPPORT:
        answers = answers.filter(pk__in=Claim.objects.filter(is_uncited=True).values("answer"))
    elif wanted.violation:
        failed = Citation.objects.filter(violation=wanted.violation)
        answers = answers.filter(pk__in=failed.values("answer"))
    page = paginate(answers, wanted.cursor)
    return load_dossiers(page.rows), page.next_cursor


def citing(actor: Actor, name: str) -> QuerySet[Citation]:
    return Citation.objects.filter(document__in=documents_called(actor, name))


def documents_called(actor: Actor, name: str | None) -> list[int]:
    """As ids, from which the planner can tell a much cited document from a rare one."""
    return [pk for (pk,) in _called(actor, name)] if name else []


@compiled
def _called(actor: Actor, name: str) -> QuerySet[Document, tuple[int]]:
    return readable_documents(actor).filter(Q(key=name) | Q(title__iexact=name)).values_list("pk")
