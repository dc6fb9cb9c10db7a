"""Who is in each audience. It names people; access itself is decided by `audiences_of`."""

from collections import defaultdict

from reviewer.accounts.actors import Permission, may
from reviewer.accounts.models import Person
from reviewer.answers.models import Audience


class Roster:
    """Three queries, however many people and audiences there are. Keep it for one request."""

    def __init__(self, only: int | None = None) -> None:
        active = Person.objects.filter(is_active=True).order_by("username")
        self._people = [person for person in active if may(person, Permission.REVIEW)]
        members = defaultdict(set)
        for group, person in Person.groups.through.objects.values_list("group", "person"):
            members[group].add(person)

        audiences = Audience.objects.filter(pk=only) if only else Audience.objects.all()
        needs = audiences.values_list("pk", "readerships", "readerships__groups")
        # An audience with no readership to meet is everyone's.
        self._admitted: dict[int, dict[str, set[int]]] = defaultdict(dict)
        for audience, readership, group in needs:
            admitted = self._admitted[audience]
            if readership:
                admitted.setdefault(readership, set()).update(members[group])
        self._found: dict[tuple[int, Permission], list[Person]] = {}

    @property
    def audiences(self) -> list[int]:
        return list(self._admitted)

    def who_may(self, permission: Permission, audience: int) -> list[Person]:
        """Active people, by name. `permission` is one that only those who review can have."""
        if (audience, permission) not in self._found:
            needs = self._admitted[audience].values()
            self._found[audience, permission] = [
                person
                for person in self._people
                if all(person.pk in each for each in needs) and may(person, permission)
            ]
        return self._found[audience, permission]
