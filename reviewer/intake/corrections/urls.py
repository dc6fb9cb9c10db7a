from django.urls import path
from django.views.generic import RedirectView

to_answer = RedirectView.as_view(pattern_name="review:answer")

app_name = "corrections"
urlpatterns = [
    path("answers/<uuid:answer_id>/correct/", to_answer, name="correct"),
    path("answers/<uuid:answer_id>/read/", to_answer, name="read"),
    path("answers/mine/", RedirectView.as_view(pattern_name="answers:answers"), name="mine"),
]
