from django.urls import path

from reviewer.intake.corrections import reader, views

app_name = "corrections"
urlpatterns = [
    path("answers/<uuid:answer_id>/correct/", views.correct, name="correct"),
    path("answers/<uuid:answer_id>/read/", reader.read, name="read"),
    path("answers/mine/", reader.mine, name="mine"),
]
