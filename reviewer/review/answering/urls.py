from django.urls import path

from reviewer.review.answering import views

app_name = "answering"
urlpatterns = [
    path("answers/<uuid:answer_id>/sign/", views.sign, name="sign"),
    path("answers/<uuid:answer_id>/assign/", views.assign, name="assign"),
    path("answers/<uuid:answer_id>/raise-risk/", views.raise_risk, name="raise_risk"),
    path("answers/<uuid:answer_id>/retire/", views.retire, name="retire"),
    path("queue/return-stranded/", views.return_stranded, name="return_stranded"),
]
