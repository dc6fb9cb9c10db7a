"""The text that review adds to an answer. Verdicts, reasons' codes and who gave them stay."""

from django.db.models import Exists, OuterRef, Q

from reviewer.answers.models import Citation, Source
from reviewer.answers.purging import copies_of
from reviewer.ledger.registry import Documents, purgeable
from reviewer.review.models import Assessment, Decision, LoosePassage, Retirement, RiskRaise


def _about_its_passages(documents: Documents) -> Q:
    cited = Citation.objects.filter(answer=OuterRef("answer"), claim=OuterRef("claim"))
    return Q(Exists(cited.filter(document__in=documents)))


def _of_its_copies(documents: Documents) -> Q:
    return Q(Exists(Source.objects.filter(copies_of(documents), pk=OuterRef("source"))))


purgeable(Decision, "digest", "correction", "failing_words", "note", answer="answer")
purgeable(RiskRaise, "reason", answer="answer")
purgeable(Retirement, "reason", answer="answer")
purgeable(Assessment, blanks={"findings": []}, answer="answer", quoting=_about_its_passages)
purgeable(LoosePassage, answer="source__answer", quoting=_of_its_copies)
