"""Storing comparisons. Approvals outlive a revision on their word, so the ledger covers them."""

from contextlib import suppress

from django.db import IntegrityError, transaction

from reviewer.accounts.actors import OPERATOR
from reviewer.ledger import chain
from reviewer.library.audit import VERSIONS_COMPARED
from spans.freshness import Pair, build_comparison
from spans.models import Comparison


def store_comparisons(pairs: set[Pair]) -> None:
    """Slow for each pair that is new, so call it outside any transaction."""
    stored = Comparison.objects.filter(new__in={new for _, new in pairs})
    for old, new in sorted(pairs.difference(stored.values_list("old", "new"))):
        comparison = build_comparison(old, new)
        with suppress(IntegrityError), transaction.atomic():  # Another worker was faster.
            comparison.save(force_insert=True)
            chain.record(OPERATOR, VERSIONS_COMPARED, {comparison.id: [comparison]})
