"""The API's address for one document. A final slash settles a key such as `hr/groups`."""

from django.db import transaction
from ninja import Router
from pydantic import StrictBool

from reviewer.accounts.actors import Permission, TokenRequest, require
from reviewer.library import lifecycle
from reviewer.library.dates import parse_moment
from reviewer.library.outputs import DetailOut, detail_out
from reviewer.schemas import Input, Name, Text, refuse_unknown

router = Router(tags=["Library"])


class ChangesIn(Input):
    """What is left out stays as it is."""

    title: Text = ""
    review_by: Name | None = None
    withdrawn: StrictBool = False


@router.get("/documents/{path:key}", response=DetailOut)
def get_document(request: TokenRequest, key: str) -> DetailOut:
    """A document, and the history of its versions."""
    refuse_unknown(request.GET, [])
    return detail_out(request.auth, key.removesuffix("/"))


@router.patch("/documents/{path:key}", response=DetailOut)
def change_document(request: TokenRequest, key: str, body: ChangesIn) -> DetailOut:
    """Rename a document, set or clear its review-by date, withdraw or reinstate it."""
    actor, key, sent = request.auth, key.removesuffix("/"), body.model_fields_set
    require(actor, Permission.MANAGE_SOURCES)
    day = parse_moment(body.review_by).date() if body.review_by else None
    with transaction.atomic():
        if "withdrawn" in sent:
            lifecycle.set_withdrawn(actor=actor, key=key, withdrawn=body.withdrawn)
        if "title" in sent:
            lifecycle.rename_document(actor=actor, key=key, title=body.title)
        if "review_by" in sent:
            lifecycle.set_review_by(actor=actor, key=key, day=day)
    return detail_out(actor, key)
