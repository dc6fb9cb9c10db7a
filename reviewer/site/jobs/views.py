from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_GET, require_POST

from reviewer.accounts.actors import SignedInRequest
from reviewer.site.jobs.actions import retry_jobs
from reviewer.site.jobs.reading import overview


@require_GET
def jobs(request: SignedInRequest) -> HttpResponse:
    found = overview(request.user)
    unlisted = sum(found.counts.values()) - len(found.results)
    return render(request, "jobs/jobs.html", {**dict(found), "unlisted": unlisted})


@require_POST
def retry(request: SignedInRequest, job_id: int | None = None) -> HttpResponse:
    if count := retry_jobs(actor=request.user, job_id=job_id):
        messages.success(request, f"{count:,} job{pluralize(count)} will be tried again.")
    else:
        messages.info(request, "There was no failed job left to try again.")
    return redirect("jobs")
