from django.http import HttpResponse
from django.shortcuts import render

from reviewer.accounts.actors import Permission, SignedInRequest, require


def add(request: SignedInRequest) -> HttpResponse:
    require(request.user, Permission.MANAGE_SOURCES)
    return render(request, "library/uploads.html")
