"""Explicit rules that raise the risk of some of an assistant's answers."""

import operator
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self

from pydantic import model_validator

from reviewer.accounts.models import Risk
from reviewer.schemas import Input, Name

MOST_RULES = 50

_TEST = re.compile(r"\s*([\w.-]+)\s*(>=|<=|!=|==?|>|<)\s*([^\s<>=].*?)\s*")
_ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
# Not 12.000 or 12,5, which mean different amounts in different countries.
_NUMBER = re.compile(r"(?![1-9]\d{0,2}\.\d{3}$)-?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?")


class Subject(NamedTuple):
    """What rules can ask of an answer."""

    documents: Collection[str]
    kinds: Collection[str]
    metadata: Mapping[str, Any]


class RiskRule(Input):
    when: Literal["document", "kind", "metadata"]
    value: Name
    risk: Risk

    @model_validator(mode="after")
    def can_apply(self) -> Self:
        if self.risk == Risk.LOW:
            raise ValueError("A rule can only raise the risk, to standard or high.")
        if self.when == "metadata":
            if not (test := _TEST.fullmatch(self.value)):
                raise ValueError("Write the test as a field, a sign and a value: amount > 10000.")
            if test[2] in _ORDERINGS and _number(test[3]) is None:
                raise ValueError(f"After {test[2]} write a plain number, such as 10000 or 99.5.")
        return self

    @property
    def reason(self) -> str:
        return {
            "document": f"It cites {self.value}.",
            "kind": f"It has a claim of the kind {self.value}.",
            "metadata": f"Its metadata meets the test {self.value}.",
        }[self.when]

    def applies_to(self, subject: Subject) -> bool:
        if self.when != "metadata":
            return self.value in (subject.documents if self.when == "document" else subject.kinds)
        test = _TEST.fullmatch(self.value)
        assert test
        path, sign, wanted = test.groups()
        return any(_meets(found, sign, wanted) for found in _values(subject.metadata, path))


def rule_that_raises(risk: str, rules: Iterable[object], subject: Subject) -> RiskRule | None:
    """Of the rules that apply and ask for more than `risk`, the one that asks for most."""
    higher = [x for x in map(RiskRule.model_validate, rules) if rank(x.risk) > rank(risk)]
    applying = (rule for rule in higher if rule.applies_to(subject))
    return max(applying, key=lambda rule: rank(rule.risk), default=None)


def rank(risk: str) -> int:
    return Risk.values.index(risk)


def _values(found: object, path: str) -> Iterator[object]:
    if isinstance(found, list):
        for each in found:
            yield from _values(each, path)
    elif path and isinstance(found, Mapping):
        for key, value in found.items():
            if f"{path}.".casefold().startswith(f"{key}.".casefold()):
                yield from _values(value, path[len(key) + 1 :])
    elif not path and found is not None:
        yield found


def _meets(found: object, sign: str, wanted: str) -> bool:
    number, limit = _number(found), _number(wanted)
    if sign in _ORDERINGS:
        # An amount that cannot be read may be any amount, so it gets the stricter check.
        return number is None or limit is None or _ORDERINGS[sign](number, limit)
    same_words = str(found).strip().casefold() == wanted.strip("\"'").casefold()
    return (same_words or (limit is not None and number == limit)) == (sign != "!=")


def _number(value: object) -> Decimal | None:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Decimal(str(value))
    text = str(value).strip(" $€£¥")
    return Decimal(text.replace(",", "")) if _NUMBER.fullmatch(text) else None
