"""What kind of statement a claim is, by rule."""

import re
from enum import StrEnum

from reviewer.support.english.figures import MONTHS
from reviewer.support.english.numbers import NUMBER


class Kind(StrEnum):
    AMOUNT = "amount"
    DEADLINE = "deadline"
    ELIGIBILITY = "eligibility"
    PERMISSION = "permission"
    OBLIGATION = "obligation"
    PROCEDURE = "procedure"
    OTHER = "other"


KIND_CHOICES = [(kind.value, kind.capitalize()) for kind in Kind]

_TIME, _MONEY = "minute|hour|day|week|month|year", "dollars|euros|pounds|per ?cent"
_PERIOD = rf"(?:{NUMBER}|an?) (?:\w+ )?(?:{_TIME})s?"
_CURRENCY = r"(?:usd|eur|gbp|chf|jpy|cny|inr|cad|aud)"
_MONTH = f"(?:{MONTHS.replace(' ', '|')})"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ECHO_OR_HYPHEN = re.compile(r"\(\d{1,3}\)|-")  # "Forty-five (45) days"

# The slow rules all need a digit or a unit, so they are tried only on a claim that has one.
_FIGURE = re.compile(rf"\d|{_TIME}|{_MONEY}")
_DEADLINE_FIGURE = re.compile(
    rf"\b(?:(?:within|due in|due after|after) (?:about |approximately )?{_PERIOD}"
    rf"|{_PERIOD}['’]? (?:ahead|before|after|from|in advance|notice|prior|to)"
    rf"|(?:by|before|until|on) (?:(?:the )?{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}))\b"
)
_DEADLINE_WORDS = re.compile(
    r"\b(?:(?:by|before|until|on) the end of|deadline|no later than|expires?|lapses?)\b"
)
_AMOUNT = re.compile(
    rf"(?:[$€£¥₹]|\b{_CURRENCY}) ?\d|\d ?(?:[%€]|{_CURRENCY}\b)"
    rf"|\b(?:{NUMBER} (?:{_MONEY})|(?!an? ){_PERIOD})\b"
)
_VERBS = {
    Kind.ELIGIBILITY: (
        r"\b(?:(?:in)?eligib\w+|entitled|qualif(?:y|ies)|appl(?:y|ies) (?:only )?to)\b"
    ),
    Kind.PERMISSION: (
        r"\b(?:(?<!\bin )(?<!\bof )may(?! \d)|can|cannot|allowed|permitted|prohibited|forbidden|"
        r"(?:no|without) (?:\w+ )?approval)\b"
    ),
    Kind.OBLIGATION: r"\b(?:must|shall|should|required?|requires|needs?|ha(?:ve|s) to|mandatory)\b",
    Kind.PROCEDURE: r"\b(?:submit|send|contact|fill|book|request|apply|report|upload|email|ask)\b",
}
_PATTERNS = {kind: re.compile(rule) for kind, rule in _VERBS.items()}


def kind_of(claim: str) -> Kind:
    """The first rule that fits wins, so a figure outranks the verb around it."""
    words = " ".join(_ECHO_OR_HYPHEN.sub(" ", claim.lower()).split())
    has_figure = _FIGURE.search(words)
    if _DEADLINE_WORDS.search(words) or (has_figure and _DEADLINE_FIGURE.search(words)):
        return Kind.DEADLINE
    if has_figure and _AMOUNT.search(words):
        return Kind.AMOUNT
    return next((kind for kind, rule in _PATTERNS.items() if rule.search(words)), Kind.OTHER)
