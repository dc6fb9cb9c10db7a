from django.urls import path

from reviewer.telemetry import checker_views, views

app_name = "telemetry"
urlpatterns = [
    path("", views.topic, {"name": "rejections"}, name="insights"),
    path("sources/", views.topic, {"name": "sources"}, name="sources"),
    path("gate/", views.topic, {"name": "gate"}, name="gate"),
    path("queue/", views.topic, {"name": "queue"}, name="waiting"),
    path("reviewers/", views.topic, {"name": "reviewers"}, name="reviewers"),
    path("checker/", checker_views.checker, name="checker"),
    path("claims/", views.claims, name="claims"),
]
