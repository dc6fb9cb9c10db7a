from django.urls import path

from reviewer.telemetry import checker_views, views

app_name = "telemetry"
urlpatterns = [
    path("", views.insights, name="insights"),
    path("checker/", checker_views.checker, name="checker"),
]
