from django.urls import path

from reviewer.review.auditing import views

app_name = "auditing"
urlpatterns = [
    path("audit/", views.ledger, name="ledger"),
    path("audit/verification/", views.verification, name="verification"),
    path("audit/releasable/", views.releasable, name="releasable"),
    path("audit/releasable.csv", views.releasable_sheet, name="releasable_sheet"),
    path("audit/answers/<uuid:answer_id>/", views.timeline, name="timeline"),
    path("audit/answers/<uuid:answer_id>/evidence/", views.evidence, name="evidence"),
]
