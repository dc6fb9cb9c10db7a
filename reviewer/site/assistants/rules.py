"""A rule that names nothing would never apply, and nobody would notice."""

from collections.abc import Iterable

from django.db.models import Q

from reviewer.accounts.actors import Actor, readable_documents
from reviewer.accounts.risk_rules import RiskRule
from reviewer.refusals import Invalid
from reviewer.support.kinds import Kind


def resolved(actor: Actor, rules: Iterable[RiskRule]) -> list[RiskRule]:
    """With a document's title turned into its key, and each rule once."""
    return list(dict.fromkeys(x.model_copy(update={"value": _value(actor, x)}) for x in rules))


def _value(actor: Actor, rule: RiskRule) -> str:
    typed = rule.value.strip()
    if rule.when == "kind":
        if typed.lower() not in list(Kind):
            raise Invalid(f"{typed!r} is not a kind of claim. The kinds are: {', '.join(Kind)}.")
        return typed.lower()
    if rule.when == "metadata":
        return typed
    named = readable_documents(actor).filter(Q(key__iexact=typed) | Q(title__iexact=typed))
    keys = list(named.values_list("key", flat=True))
    if typed not in keys and len(keys) != 1:
        raise Invalid(f"{typed!r} is not the key or title of one document that you may read.")
    return typed if typed in keys else keys[0]
