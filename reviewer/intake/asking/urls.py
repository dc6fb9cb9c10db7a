from django.urls import path

from reviewer.intake.asking import views

app_name = "asking"
urlpatterns = [
    path("ask/", views.ask, name="ask"),
    path("ask/open/", views.open_to_people, name="open"),
    path("answers/<uuid:answer_id>/offered/", views.offered, name="offered"),
]
