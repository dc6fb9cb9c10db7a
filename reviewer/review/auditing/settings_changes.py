"""What a settings event changed. A value is shown only if it is listed here as safe to show."""

from collections.abc import Collection, Iterator, Mapping
from datetime import datetime
from itertools import groupby, pairwise
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import UUID

from django.db.models import OuterRef, Subquery

from reviewer.accounts.actors import readable_documents
from reviewer.accounts.models import Person
from reviewer.ledger.models import Event, Snapshot
from reviewer.review.auditing.wording import exact, known_assistants

_SHOWN = {
    "name": "Name",
    "title": "Title",
    "roles": "Roles",
    "groups": "Groups",
    "user_groups": "Its users' groups",
    "reviewers": "Reviewed by",
    "active": "Active",
    "mode": "Mode",
    "risk": "Risk",
    "sample_percent": "Percent sampled",
    "review_hours": "Hours to review",
    "lifetime_days": "Lifetime in days",
    "retention_days": "Days until answers are purged",
    "review_by": "Review by",
    "withdrawn_at": "Withdrawn",
    "revoked": "Revoked",
    "expires_at": "Expires",
    "used_at": "Used",
    "require_code": "Authenticator code required",
    "enabled": "Enabled",
    "removed": "Removed",
}
# Secret, or able to name a document that the viewer may not read.
_ONLY_NAMED = {
    "risk_rules": "Risk rules",
    "single_sign_on": "Single sign-on identity",
    "password_set_at": "Password",
    "recovered_at": "Means of signing in",
    "authenticator": "Authenticator or recovery codes",
    "fingerprint": "Address or signing secret",
    "assistant": "Assistant",
}


class SettingsChange(NamedTuple):
    name: str
    changes: list[str]


def describe_snapshots(viewer: Person, ids: Collection[UUID]) -> dict[UUID, SettingsChange]:
    """Leaves out those about a document or an assistant of other groups."""
    wanted = list(Snapshot.objects.filter(pk__in=ids))
    if not wanted:
        return {}
    names, before = _names(viewer, wanted), _settings_before(wanted)
    return {
        each.id: SettingsChange(name, list(_changes(before.get(each.id), each.settings)))
        for each in wanted
        if (name := _name(each, names))
    }


def _settings_before(wanted: list[Snapshot]) -> dict[UUID, dict[str, Any]]:
    turn = Subquery(Event.objects.filter(subject=OuterRef("pk")).values("number")[:1])
    related = Snapshot.objects.filter(
        model__in={each.model for each in wanted}, row__in={each.row for each in wanted}
    ).order_by("model", "row", turn)
    rows = groupby(related, key=lambda each: (each.model, each.row))
    return {later.id: earlier.settings for _, own in rows for earlier, later in pairwise(own)}


def _names(viewer: Person, wanted: list[Snapshot]) -> dict[tuple[str, int], str]:
    rows = {each.row for each in wanted}
    holders = {each.settings.get(key) for each in wanted for key in ("person", "assistant")}
    people = Person.objects.filter(pk__in=rows | holders)
    assistants = known_assistants(viewer).filter(pk__in=rows | holders)
    documents = readable_documents(viewer).filter(pk__in=rows)
    return {
        **{("Person", each.pk): each.username for each in people},
        **{("Assistant", each.pk): each.name for each in assistants},
        **{("Document", each.pk): each.name for each in documents},
    }


def _name(snapshot: Snapshot, names: Mapping[tuple[str, Any], str]) -> str | None:
    model, settings = snapshot.model, snapshot.settings
    person = names.get(("Person", settings.get("person")))
    match model:
        case "Person" | "Assistant" | "Document":
            name = names.get((model, snapshot.row))
            return name and f"{model} {name}"
        case "Token":
            holder = person or names.get(("Assistant", settings["assistant"]))
            return holder and f"API token of {holder}"
        case "SignInLink":
            return f"Sign-in link for {person or 'the first admin'}"
        case "Webhook":  # Only the host, as some receivers put a key in the path.
            return f"Webhook to {urlsplit(settings['url']).hostname}"
        case "AddedGroup":
            return f"Group {settings['name']}"
        case "SignInPolicy":
            return "Rules for signing in"
    return None


def _changes(before: Mapping[str, Any] | None, after: Mapping[str, Any]) -> Iterator[str]:
    if before is None:
        yield "Created"
        given = (key for key in _SHOWN if after.get(key) and key not in ("name", "title", "active"))
        yield from (f"{_SHOWN[key]}: {_value(key, after[key])}" for key in given)
        return
    changed = {key for key in after if after[key] != before.get(key)}
    for key in (key for key in _SHOWN if key in changed):
        yield f"{_SHOWN[key]}: {_value(key, before.get(key))} → {_value(key, after[key])}"
    yield from (f"{label} changed" for key, label in _ONLY_NAMED.items() if key in changed)


def _value(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if key.endswith("_at"):
        return exact(datetime.fromisoformat(value)) if value else "no"
    if isinstance(value, list):
        return ", ".join(value) or "none"
    return "none" if value in (None, "") else str(value)
