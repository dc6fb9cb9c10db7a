"""The rule checks and an entailment model, as one score."""

import logging
from collections.abc import Callable, Sequence

from reviewer.support import checking
from reviewer.support.entailment.network import Pair, Reading, TooLong
from reviewer.support.entailment.premises import premise_for, sentences_of
from reviewer.support.result import Check, Passage, Verdict

logger = logging.getLogger(__name__)

Scorer = Callable[[Sequence[Pair]], list[Reading]]


class ModelChecker:
    threshold = 0.5

    def __init__(self, name: str, scorer: Scorer) -> None:
        self.version = f"{checking.VERSION}+entailment-1:{name}"
        self._scorer = scorer

    def check(self, claim: str, evidence: Sequence[Passage]) -> Check:
        """The rules' findings, which stand even if the model fails, with the combined score."""
        rules = checking.check(claim, evidence)
        if rules.support is None:
            return rules
        try:
            [reading] = self._scorer([Pair(premise_for(claim, sentences_of(evidence)), claim)])
        except TooLong:
            return Check(Verdict.NOT_CHECKED, None, rules.findings)
        except Exception as error:  # Its message could quote the text, which stays out of logs.
            logger.error("The checker's model failed with %s.", type(error).__name__)
            return Check(Verdict.NOT_CHECKED, None, rules.findings)
        support = (rules.support + reading.entailed) / 2
        verdict = Verdict.SUPPORTED if support >= self.threshold else Verdict.DOUBTFUL
        return Check(verdict, support, rules.findings)
