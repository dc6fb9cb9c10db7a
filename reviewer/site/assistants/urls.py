from django.urls import path

from reviewer.site.assistants import views

app_name = "assistants"
urlpatterns = [
    path("assistants/", views.assistants, name="list"),
    path("assistants/<int:assistant_id>/", views.assistant, name="assistant"),
]
