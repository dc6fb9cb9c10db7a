from allauth.account import views as allauth
from django.urls import include, path

from reviewer.site import views
from reviewer.site.api import api
from reviewer.site.monitoring import views as probes

urlpatterns = [
    path("", views.home, name="home"),
    path("", include("reviewer.review.urls")),
    path("", include("reviewer.review.revisions.urls")),
    path("", include("reviewer.review.answering.urls")),
    path("", include("reviewer.review.auditing.urls")),
    path("", include("reviewer.intake.corrections.urls")),
    path("", include("reviewer.site.assistants.urls")),
    path("", include("reviewer.intake.asking.urls")),
    path("", include("reviewer.intake.sheets.urls")),
    path("", include("reviewer.site.onboarding.urls")),
    path("api/v1/", api.urls),
    path("answers/", include("reviewer.answers.urls")),
    path("library/add/", include("reviewer.library.uploads.urls")),
    path("library/", include("reviewer.library.urls")),
    path("insights/", include("reviewer.telemetry.urls")),
    path("", include("reviewer.retention.urls")),
    path("cases/", include("evalset.urls")),
    path("cases/export/", include("evalset.exporters.urls")),
    path("snapshots/", include("evalset.snapshots.urls")),
    path("runs/", include("evalset.runs.urls")),
    path("account/", include("reviewer.accounts.urls")),
    # Only these of allauth's pages: there is no sign-up, and no email to reset a password by.
    path("account/sign-in/", allauth.login, name="account_login"),
    path("account/sign-out/", allauth.logout, name="account_logout"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("admin/", include("reviewer.accounts.administration.urls")),
    path("webhooks/", include("reviewer.site.webhooks.urls")),
    path("jobs/", include("reviewer.site.jobs.urls")),
    path("healthz", probes.healthz, name="healthz"),
    path("readyz", probes.readyz, name="readyz"),
    path("metrics", probes.metrics, name="metrics"),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
