from collections.abc import Iterator

from reviewer.accounts.models import AddedGroup, Assistant, Person, SignInLink, SignInPolicy, Token
from reviewer.ledger.registry import state_check
from reviewer.ledger.snapshots import unrecorded_settings


@state_check
def accounts_are_as_recorded() -> Iterator[str]:
    for model in (Person, Assistant, Token, SignInLink, SignInPolicy, AddedGroup):
        yield from unrecorded_settings(model, model.objects.all())
