from typing import Any, cast

from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import Exists, QuerySet

from reviewer.accounts.models import Person, SignInPolicy
from spans.compiled import compiled


class PersonBackend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> Person | None:
        for person in _active_person(user_id):
            person.code_is_required = person.required
            return cast(Person, person)
        return None


@compiled
def _active_person(pk: int) -> QuerySet[Any]:
    """Reads the policy in the same query, so it applies at once and costs no page another."""
    required = Exists(SignInPolicy.objects.filter(require_code=True))
    return Person.objects.filter(pk=pk, is_active=True).annotate(required=required)
