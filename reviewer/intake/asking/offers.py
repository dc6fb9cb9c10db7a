"""What an answer was made from, for those who may see the answer."""

from string import digits
from typing import NamedTuple
from uuid import UUID

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Assistant, Person
from reviewer.answers.access import access_answer, access_to_read
from reviewer.answers.models import Answer, Offer
from reviewer.intake.asking import prompt, quoting
from reviewer.library.links import passage_path
from reviewer.refusals import NotFound
from spans.models import Span

# How the prompt version of an answer made here begins, whichever edition it was.
_OWN_PROMPTS = tuple(each.rstrip(digits) for each in (prompt.VERSION, quoting.VERSION))


class Offered(NamedTuple):
    """A passage's spans, in reading order."""

    spans: list[Span]

    @property
    def path(self) -> str:
        first = next((span for span in self.spans if span.kind != "heading"), self.spans[0])
        return passage_path(first.version, first.start, first.end)


def has_offer(answer: Answer) -> bool:
    """An answer that was sent costs no query, unless its prompt has a name like ours."""
    is_likely = answer.prompt_version.startswith(_OWN_PROMPTS)
    return is_likely and Offer.objects.filter(answer=answer).exists()


def access_offer(viewer: Person | Assistant, answer_id: UUID) -> tuple[Answer, list[Offered]]:
    """Without any passage that the viewer may not read: not all of them were cited."""
    if isinstance(viewer, Person):
        answer = access_to_read(viewer, answer_id).answer
    else:
        answer = access_answer(viewer, answer_id).answer
    offer = Offer.objects.filter(answer=answer).first()
    if offer is None:
        raise NotFound("record of passages")
    passages = [list(map(UUID, ids)) for ids in offer.spans]
    readable = Span.objects.filter(version__document__in=readable_documents(viewer))
    spans = readable.select_related("version__document").in_bulk(
        {pk for ids in passages for pk in ids}
    )
    return answer, [Offered([spans[pk] for pk in ids]) for ids in passages if ids[0] in spans]
