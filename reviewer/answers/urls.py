from django.urls import path

from reviewer.answers import views

app_name = "answers"
urlpatterns = [path("", views.answers, name="answers")]
