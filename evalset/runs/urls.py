from django.urls import path

from evalset.runs import views

app_name = "runs"
urlpatterns = [
    path("", views.runs, name="runs"),
    path("<uuid:run_id>/", views.run, name="run"),
    path("<uuid:run_id>/counts/", views.counts, name="counts"),
    path("<uuid:run_id>/junit/", views.junit, name="junit"),
    path("<uuid:run_id>/stop/", views.stop, name="stop"),
    path("<uuid:run_id>/resume/", views.resume, name="resume"),
    path("<uuid:run_id>/<uuid:case_id>/", views.result, name="result"),
]
