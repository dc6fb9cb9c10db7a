"""What kind of statement a claim is, by rule."""

import re
from enum import StrEnum


class Kind(StrEnum):
    AMOUNT = "amount"
    DEADLINE = "deadline"
    ELIGIBILITY = "eligibility"
    PERMISSION = "permission"
    OBLIGATION = "obligation"
    PROCEDURE = "procedure"
    OTHER = "other"


KIND_CHOICES = [(kind.value, kind.capitalize()) for kind in Kind]

_NUMBER = (
    r"(?:\d[\d,.]{0,15}|one|two|three|four|five|six|seven|eight|nine|ten|twelve|fourteen|fifteen|"
    r"twenty|thirty|forty|sixty|ninety)"
)
_PERIOD = rf"{_NUMBER}[ -](?:\w+ )?(?:minute|hour|day|week|month|year)s?"
_CURRENCY = r"(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud)"
_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
)

# The first that fits wins, so a figure outranks the verb around it.
_RULES = {
    Kind.DEADLINE: (
        rf"\b(?:(?:within|due in|due after|after) {_PERIOD}"
        rf"|{_PERIOD}['’]? (?:ahead|before|after|from|in advance|notice|prior|to)"
        rf"|(?:by|before|until|on) (?:the end of|\d\d? {_MONTH}|{_MONTH} \d\d?)"
        r"|deadline|no later than|expires?|lapses?)\b"
    ),
    Kind.AMOUNT: (
        rf"(?:[$€£¥₹]|\b{_CURRENCY}) ?\d|\d ?(?:[%€]|{_CURRENCY}\b)"
        rf"|\b(?:{_NUMBER} (?:dollars|euros|pounds|percent)|{_PERIOD})\b"
    ),
    Kind.ELIGIBILITY: (
        r"\b(?:(?:in)?eligib\w+|entitled|qualif(?:y|ies)|appl(?:y|ies) (?:only )?to)\b"
    ),
    Kind.PERMISSION: (
        r"\b(?:may|can|cannot|allowed|permitted|prohibited|forbidden|"
        r"(?:no|without) (?:\w+ )?approval)\b"
    ),
    Kind.OBLIGATION: r"\b(?:must|shall|should|required?|requires|needs?|ha(?:ve|s) to|mandatory)\b",
    Kind.PROCEDURE: r"\b(?:submit|send|contact|fill|book|request|apply|report|upload|email|ask)\b",
}
_PATTERNS = {kind: re.compile(rule) for kind, rule in _RULES.items()}


def kind_of(claim: str) -> Kind:
    words = " ".join(claim.lower().split())
    return next((kind for kind, rule in _PATTERNS.items() if rule.search(words)), Kind.OTHER)
