"""The library's form for groups lands here, because answers' audiences move with them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reviewer.accounts.actors import SignedInRequest
from reviewer.accounts.models import Person
from reviewer.library.access import access_document
from reviewer.library.views.managing import back_to
from reviewer.refusals import Invalid
from reviewer.review.regrouping import LockingOut, regroup_document


@require_POST
def regroup(request: SignedInRequest, key: str) -> HttpResponse:
    typed = request.POST.get("others", "").split(",")
    groups = [*request.POST.getlist("groups"), *filter(str.strip, typed)]
    leaving = "give_up_access" in request.POST
    try:
        document = regroup_document(
            actor=request.user, key=key, groups=groups, give_up_access=leaving
        )
    except LockingOut:
        context = {"document": access_document(request.user, key), "groups": groups}
        return render(request, "library/locking_out.html", context)
    except Invalid as refusal:
        return back_to("library:manage", request, key, refusal)
    done = f"{document.name} may now be read by: {', '.join(document.group_names)}."
    if empty := [name for name in document.group_names if not _has_people(name)]:
        messages.warning(request, f"{done} Nobody is in {' or '.join(empty)}: check the spelling.")
    else:
        messages.success(request, done)
    return redirect("library:library") if leaving else redirect("library:manage", key)


def _has_people(group: str) -> bool:
    return Person.objects.filter(groups=group, is_active=True).exists()
