from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import Exists

from reviewer.accounts.models import Person, SignInPolicy


class PersonBackend(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> Person | None:
        """Reads the policy in the same query, so it applies at once and costs no page another."""
        required = Exists(SignInPolicy.objects.filter(require_code=True))
        people = Person.objects.filter(pk=user_id, is_active=True)
        person = people.annotate(required=required).first()
        if person:
            person.code_is_required = person.required
        return person
