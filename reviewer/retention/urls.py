from django.urls import path

from reviewer.retention import views

app_name = "retention"
urlpatterns = [
    path("retention/", views.overview, name="overview"),
    path("retention/requester/", views.requester, name="requester"),
    path("retention/answers/<uuid:answer_id>/", views.answer, name="answer"),
    path("retention/assistants/<int:assistant_id>/", views.assistant, name="assistant"),
    path("retention/documents/<path:key>/", views.document, name="document"),
]
