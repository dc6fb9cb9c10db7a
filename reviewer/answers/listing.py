"""The list of answers, for the page and the API alike."""

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.db.models.functions import Upper

from reviewer.accounts.actors import Actor
from reviewer.answers.access import visible_answers
from reviewer.answers.models import Answer, Citation, Claim, Violation
from reviewer.answers.scope import Scope
from reviewer.answers.status import Status
from reviewer.paging import PAGE_SIZE, Page, paginate
from reviewer.schemas import Name
from spans.among import among
from spans.compiled import compiled
from spans.models import Document

TRIED_FIRST = 2 * PAGE_SIZE


class AnswerFilter(Scope):
    q: Name | None = None
    status: Status | None = None
    document: Name | None = None
    violation: Violation | None = None
    external_id: Name | None = None
    cursor: Name | None = None


def list_answers(actor: Actor, wanted: AnswerFilter) -> Page[Answer]:
    answers = wanted.narrow(visible_answers(actor))
    if wanted.q:
        answers = answers.filter(Q(question__icontains=wanted.q) | Q(external_id=wanted.q))
    if wanted.status:
        answers = answers.filter(state__status=wanted.status)
    if wanted.external_id:
        answers = answers.filter(external_id=wanted.external_id)
    if wanted.violation == Violation.NO_SUPPORT:
        answers = answers.filter(pk__in=Claim.objects.filter(is_uncited=True).values("answer"))
    elif wanted.violation:
        failed = Citation.objects.filter(violation=wanted.violation)
        answers = answers.filter(pk__in=failed.values("answer"))
    if wanted.document:
        return _page_among(answers, citing(actor, wanted.document), wanted.cursor)
    return paginate(answers, wanted.cursor)


def on_a_claim_with(citations: QuerySet[Citation]) -> Q:
    """For rows that name an answer and a claim. The answer is the way in, as the index has it."""
    own = citations.filter(answer=OuterRef("answer"), claim=OuterRef("claim_id"))
    return Q(
        Case(When(Exists(own), then=True), default=False), answer__in=citations.values("answer")
    )


def citing(actor: Actor, name: str) -> QuerySet[Citation]:
    return Citation.objects.filter(document__in=documents_called(actor, name))


def documents_called(actor: Actor, name: str | None) -> list[int]:
    """As ids, from which the planner can tell a much cited document from a rare one."""
    return [pk for (pk,) in _called(actor.group_names, name)] if name else []


def _page_among(
    answers: QuerySet[Answer], citations: QuerySet[Citation], cursor: str | None
) -> Page[Answer]:
    """The newest are tried first, or the database would pass every answer given since the last."""
    cited = citations.values_list("answer", flat=True)
    if not cursor:
        newest = list(cited.order_by("-answer_id").distinct()[:TRIED_FIRST])
        page = paginate(answers.filter(among("id", newest)), None)
        if page.next_cursor or len(newest) < TRIED_FIRST:
            return page
    return paginate(answers.filter(pk__in=cited), cursor)


class _AnyCase(Upper):
    """On both sides of a lookup. `iexact` cannot be compiled for SQLite, where it is a pattern."""

    bilateral = True


@compiled
def _called(groups: frozenset[str], name: str) -> QuerySet[Document, tuple[int]]:
    """Given groups, not an actor: an assistant's `query_key` stays the same when they change."""
    readable = Document.objects.readable_by(groups).alias(heading=_AnyCase("title"))
    return readable.filter(Q(key=name) | Q(heading=name)).values_list("pk")
