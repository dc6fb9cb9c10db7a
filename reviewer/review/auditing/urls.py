from django.urls import path

from reviewer.review.auditing import views

app_name = "auditing"
urlpatterns = [
    path("audit/", views.unbuilt, name="ledger"),
    path("audit/releasable/", views.unbuilt, name="releasable"),
    path("audit/answers/<uuid:answer_id>/", views.unbuilt, name="timeline"),
    path("audit/answers/<uuid:answer_id>/evidence/", views.unbuilt, name="evidence"),
]
