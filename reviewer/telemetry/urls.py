from django.urls import path

from reviewer.telemetry import views

app_name = "telemetry"
urlpatterns = [path("", views.insights, name="insights")]
