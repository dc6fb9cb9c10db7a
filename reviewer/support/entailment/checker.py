"""The rule checks and an entailment model, as one checker."""

import logging
from collections.abc import Sequence

from reviewer.support import checking
from reviewer.support.entailment.combination import Scorer, consult, support
from reviewer.support.entailment.network import TooLong
from reviewer.support.result import Check, Passage, Verdict

VERSION = "model-1"

_LONGEST_NAME = 200  # The version is stored, and a folder's path may be long.

logger = logging.getLogger(__name__)


class ModelChecker:
    threshold = checking.THRESHOLD

    def __init__(self, name: str, scorer: Scorer) -> None:
        self.version = f"{checking.VERSION}+{VERSION}:{name[-_LONGEST_NAME:]}"
        self._scorer = scorer

    def check(self, claim: str, evidence: Sequence[Passage], question: str = "") -> Check:
        """The rules' findings, which stand even if the model fails, with the combined score."""
        rules = checking.check(claim, evidence, question)
        try:
            if rules.support is not None and (both := checking.compare(claim, evidence, question)):
                score = support(consult(self._scorer, both, evidence))
                verdict = Verdict.SUPPORTED if score >= self.threshold else Verdict.DOUBTFUL
                return Check(verdict, score, rules.findings)
        except TooLong:
            pass
        except Exception as error:  # Its message may quote a document.
            logger.error("The checker's model failed with %s.", type(error).__name__)
        return Check(Verdict.NOT_CHECKED, None, rules.findings)
