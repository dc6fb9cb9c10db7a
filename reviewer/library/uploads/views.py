from datetime import timedelta
from hashlib import sha256
from uuid import UUID

from django.db.models import Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import Permission, SignedInRequest, readable_documents, require
from reviewer.accounts.forms import parse_form
from reviewer.library.access import access_document
from reviewer.library.folders import LITTER
from reviewer.library.uploads.choosing import choose
from reviewer.library.uploads.inputs import ChoiceIn, StageIn
from reviewer.library.uploads.proposals import previews
from reviewer.library.uploads.publishing import publish_files
from reviewer.library.uploads.staging import discard_all, discard_file, stage_file, staged_files
from reviewer.library.uploads.storage import KEPT_FOR
from reviewer.refusals import Invalid
from spans.extraction import MAX_BYTES, SUFFIXES
from spans.extraction.docx import OLD_FORMAT

JUST_PUBLISHED = timedelta(hours=1)
MOST_SUGGESTED = 20


@require_GET
def add(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    if request.htmx:
        unchanged = request.GET.get("state") == _state(request)
        return HttpResponse(status=204) if unchanged else _staged(request)
    key = request.GET.get("document")
    context = {
        "document": access_document(request.user, key) if key else None,
        "groups": sorted(request.user.group_names),
        "suffixes": ",".join(SUFFIXES),
        "most_bytes": MAX_BYTES,
        "most_megabytes": MAX_BYTES // 2**20,
        "old_format": OLD_FORMAT,
        "litter": LITTER.pattern,
        "kept_for": KEPT_FOR,
    }
    return render(request, "library/uploads.html", context | _listing(request))


@require_POST
def stage(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    fields, files = parse_form(StageIn, request.POST), request.FILES.getlist("file")
    if len(files) != 1:
        raise Invalid("Send one file at a time.")
    staged = stage_file(
        actor=request.user,
        filename=files[0].name or "",
        file=files[0],
        folder=fields.folder,
        version_of=fields.document,
    )
    return JsonResponse({"id": staged.pk}, status=201)


@require_POST
def change(request: SignedInRequest, file_id: UUID) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    choice = parse_form(ChoiceIn, request.POST)
    choose(
        actor=request.user,
        file_id=file_id,
        kind=choice.kind,
        key=choice.key,
        title=choice.title,
        effective_from=choice.moment,
    )
    return _staged(request)


@require_POST
def publish(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    try:
        seen = {UUID(pk): shown for pk, shown in map(str.split, request.POST.getlist("file"))}
    except ValueError:
        raise Invalid("This form is out of date. Reload the page.") from None
    refusals = publish_files(actor=request.user, seen=seen, groups=request.POST.getlist("groups"))
    return _staged(request, published_count=len(seen) - len(refusals), refused=len(refusals))


@require_POST
def discard(request: SignedInRequest, file_id: UUID) -> HttpResponse:
    discard_file(actor=request.user, file_id=file_id)
    return _staged(request)


@require_POST
def discard_everything(request: SignedInRequest) -> HttpResponse:
    discard_all(actor=request.user)
    return _staged(request)


@require_GET
def documents(request: SignedInRequest) -> HttpResponse:
    """Suggestions for a key that is being typed."""
    require(request.user, Permission.MANAGE_SOURCES)
    typed = request.GET.get("key", "")[:200]
    found = readable_documents(request.user).filter(
        Q(key__icontains=typed) | Q(title__icontains=typed)
    )
    context = {"documents": found.order_by("key")[:MOST_SUGGESTED]}
    return render(request, "library/uploads.html#suggestions", context)


def _staged(request: SignedInRequest, **outcome: int) -> HttpResponse:
    return render(request, "library/uploads.html#staged", {**_listing(request), **outcome})


def _listing(request: SignedInRequest) -> dict[str, object]:
    state = _state(request)  # First, so that a change in between causes another refresh.
    everything, lately = previews(request.user), timezone.now() - JUST_PUBLISHED
    waiting = [each for each in everything if not each.file.version_id]
    doubted = {each.proposal.key for each in waiting if each.proposal and each.needs_a_look}
    # Whatever needs the uploader comes first, with each document's files still together.
    waiting.sort(key=lambda x: (not x.has_failed, not (x.proposal and x.proposal.key in doubted)))
    proposals = [each.proposal for each in waiting if each.proposal]
    return {
        "state": state,
        "waiting": waiting,
        "certain": [each for each in waiting if each.is_certain],
        "failed": sum(each.has_failed for each in waiting),
        "to_check": sum(each.needs_a_look for each in waiting),
        "reading": sum(each.file.status == "reading" for each in waiting),
        "new_documents": [each for each in proposals if each.kind == "new"],
        "published": [x.file for x in everything if (x.file.published_at or lately) > lately],
        "editing": request.headers.get("X-Editing", "").split(),
    }


def _state(request: SignedInRequest) -> str:
    """Lets a page that is waiting ask cheaply whether anything has happened."""
    rows = staged_files(request.user).order_by("pk").values_list("pk", "status")
    return sha256(repr(list(rows)).encode()).hexdigest()[:16]
