"""Does this evidence support this claim? The answer says where to look; it approves nothing."""

import re
from collections.abc import Sequence

from reviewer.support.result import CITED, SENTENCE, Check, Finding, Passage, Verdict
from spans.terms import terms

VERSION = "rules-1"
THRESHOLD = 0.5
MAX_CLAIM_LENGTH = 2_000
MAX_EVIDENCE_LENGTH = 60_000

_CONDITION = re.compile(r"\b(?:if|unless|where|except|provided)\b[^,;.]{1,200}", re.IGNORECASE)


def check(claim: str, evidence: Sequence[Passage]) -> Check:
    length = sum(len(passage.text) for passage in evidence)
    if len(claim) > MAX_CLAIM_LENGTH or not 0 < length <= MAX_EVIDENCE_LENGTH:
        return Check(Verdict.NOT_CHECKED, None, [])
    if not (claimed := set(terms(claim))):
        return Check(Verdict.NOT_CHECKED, None, [])
    findings = [
        Finding(
            "condition",
            f"A condition the claim does not mention: “{found[0]}”",
            None,
            index,
            found.span(),
        )
        for index, passage in enumerate(evidence)
        if passage.role in (CITED, SENTENCE)
        for found in _CONDITION.finditer(passage.text)
        if not claimed.issuperset(terms(found[0]))
    ][:3]
    given = {term for passage in evidence for term in terms(passage.text)}
    support = len(claimed & given) / len(claimed) / (1 + len(findings))
    return Check(Verdict.SUPPORTED if support >= THRESHOLD else Verdict.DOUBTFUL, support, findings)
