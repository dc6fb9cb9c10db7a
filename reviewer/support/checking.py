"""Does this evidence support this claim? The answer says where to look; it approves nothing."""

import logging
from collections.abc import Sequence

from reviewer.support.checks import find_doubts
from reviewer.support.comparison import WORTH_SHOWING, Comparison, Doubt
from reviewer.support.english.language import is_english
from reviewer.support.result import Check, Finding, Passage, Verdict
from reviewer.support.scoring import measure, support

VERSION = "rules-2"  # Raise it with any change to a rule, a word list or a weight.
THRESHOLD = 0.5
MAX_CLAIM_LENGTH = 1_200
MAX_EVIDENCE_LENGTH = 60_000
MAX_WORD_PAIRS = 500_000  # Words of the claim times words of the evidence, which bounds the time.
MOST_FINDINGS = 3

logger = logging.getLogger(__name__)


def check(claim: str, evidence: Sequence[Passage], question: str = "") -> Check:
    """A condition that the `question` states need not be repeated by the claim that answers it."""
    try:
        if comparison := compare(claim, evidence, question):
            doubts = find_doubts(comparison)
            score = support(measure(comparison, doubts))
            verdict = Verdict.SUPPORTED if score >= THRESHOLD else Verdict.DOUBTFUL
            return Check(verdict, score, _findings(doubts))
    except Exception as error:
        # A hint must never cost an answer. The error's message may quote a document.
        logger.error("The support checker failed with %s.", type(error).__name__)
    return Check(Verdict.NOT_CHECKED, None, [])


def compare(claim: str, evidence: Sequence[Passage], question: str = "") -> Comparison | None:
    """None if the checks do not cover this input."""
    length = sum(len(passage.text) for passage in evidence)
    if len(claim) > MAX_CLAIM_LENGTH or length > MAX_EVIDENCE_LENGTH:
        return None
    comparison = Comparison(claim, evidence, question[:MAX_CLAIM_LENGTH])
    if len(comparison.claim) * sum(map(len, comparison.sentences)) > MAX_WORD_PAIRS:
        return None
    cited = [word for sentence in comparison.cited for word in sentence.words]
    if comparison.claim.content and cited and is_english(comparison.claim.words, cited):
        return comparison
    return None


def _findings(doubts: list[Doubt]) -> list[Finding]:
    """The strongest few, and only one about the same words."""
    shown: list[Doubt] = []
    for doubt in sorted(doubts, key=lambda doubt: -doubt.strength):
        if doubt.strength >= WORTH_SHOWING and not any(map(doubt.repeats, shown)):
            shown.append(doubt)
    return [doubt.finding for doubt in shown[:MOST_FINDINGS]]
