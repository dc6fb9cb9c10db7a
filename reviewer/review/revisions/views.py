from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from reviewer.accounts.actors import SignedInRequest
from reviewer.library.access import access_version
from reviewer.library.links import version_path


@require_safe
def impact(request: SignedInRequest, key: str, number: int) -> HttpResponse:
    return redirect(version_path(access_version(request.user, key, number)))
