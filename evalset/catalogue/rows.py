"""Writing the catalogue's rows for some answers, from their facts."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import Model

from evalset.catalogue.models import Footing, Label, Listing
from evalset.loading import load_cases
from evalset.standing import batches_of_ids, load_marks, standing_cases
from evalset.wording import fold_case, likeness
from reviewer.answers.models import Answer
from reviewer.ledger.rows import plain_rows
from spans import bulk
from spans.among import among


def recatalogue(answer_ids: Collection[UUID]) -> None:
    old = Listing.objects.filter(among("answer", answer_ids))
    for model in (Label, Footing):
        model.objects.filter(listing__in=old).delete()
    old.delete()
    for ids in batches_of_ids(standing_cases().filter(among("answer", answer_ids))):
        bulk.insert(_rows(ids))


def _rows(ids: list[str]) -> Iterator[Model]:
    cases, marks = load_cases(ids), load_marks(ids)
    answers = Answer.objects.filter(among("id", {case.answer_id for case in cases}))
    origins = {pk: rest for pk, *rest in plain_rows(answers, ["id", "assistant_id", "answered_at"])}
    for case_id, case in zip(ids, cases, strict=True):
        assistant_id, answered_at = origins[str(case.answer_id)]
        texts = (case.question, case.claim, case.correction, case.note, case.external_id)
        yield Listing(
            id=case.id,
            answer_id=case.answer_id,
            claim_id=case.claim_id,
            assistant_id=assistant_id,
            answered_at=answered_at,
            since=marks[case_id].added_at or case.decided_at,
            likeness=likeness(case.question, case.claim),
            positive=case.positive,
            left_out=marks[case_id].left_out,
            reason=str(case.reason or ""),
            kind=case.kind,
            model=case.model or "",
            prompt_version=case.prompt_version or "",
            words=fold_case("\n".join(filter(None, texts))),
        )
        yield from (Label(listing_id=case.id, tag=tag) for tag in case.tags)
        for each in case.evidence:
            if each.document and each.version:
                yield Footing(
                    listing_id=case.id,
                    document=each.document,
                    version=each.version,
                    start=each.start,
                    end=each.end,
                    is_stale=not each.freshness.is_good,
                )
