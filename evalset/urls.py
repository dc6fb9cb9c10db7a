from django.urls import path

from evalset import views

app_name = "evalset"
urlpatterns = [
    path("", views.cases, name="cases"),
    path("stale/", views.stale, name="stale"),
    path("stale/count/", views.count_stale, name="count_stale"),
    path("<uuid:case_id>/", views.case, name="case"),
]
