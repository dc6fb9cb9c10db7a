"""From the pages' forms to actions."""

from collections.abc import Sequence
from uuid import UUID

from django.http import QueryDict
from django.template.defaultfilters import pluralize

from evalset.amending import AmendmentIn, OpenCase
from evalset.marking import ExclusionIn, TaggingIn, exclude_cases, tag_cases
from reviewer.accounts.models import Person
from reviewer.review.picker import chosen_citations
from reviewer.schemas import parse


def amendment_from(person: Person, found: OpenCase, form: QueryDict) -> AmendmentIn:
    unanswerable = "unanswerable" in form
    chosen = [] if unanswerable else form.getlist("evidence")
    fields = {
        "seen": form.get("seen", ""),
        "correction": form.get("correction", "").replace("\r\n", "\n"),  # As browsers send it.
        "unanswerable": unanswerable,
        "citations": chosen_citations(person, found.dossier.answer, chosen) or None,
    }
    return parse(AmendmentIn, fields)


def mark_as_pressed(person: Person, ids: Sequence[UUID], form: QueryDict) -> str:
    """Does what the `mark` button says, and returns what to tell the person."""
    button = form.get("mark", "")
    if button in ("leave_out", "put_back"):
        fields = {"cases": ids, "left_out": button == "leave_out", "note": form.get("note", "")}
        changed = exclude_cases(actor=person, given=parse(ExclusionIn, fields))
        done = "left out of exports" if button == "leave_out" else "put back"
    else:
        tags = [tag for tag in form.get("tags", "").split(",") if tag.strip()]
        given = parse(TaggingIn, {"cases": ids, button: tags})
        changed = tag_cases(actor=person, given=given)
        done = "tagged" if given.add else "untagged"
    return (
        f"{changed:,} case{pluralize(changed)} {done}." if changed else "Nothing needed changing."
    )
