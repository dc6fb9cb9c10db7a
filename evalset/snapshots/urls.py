from django.urls import path

from evalset.snapshots import views

app_name = "snapshots"
urlpatterns = [
    path("", views.snapshots, name="list"),
    path("<str:name>/", views.snapshot, name="snapshot"),
    path("<str:name>/extent/", views.extent, name="extent"),
    path("<str:name>/drift/", views.drift, name="drift"),
    path("<str:name>/diff/", views.diff, name="diff"),
]
