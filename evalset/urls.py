from django.urls import path

from evalset.views import case, lists

app_name = "evalset"
urlpatterns = [
    path("", lists.cases, name="cases"),
    path("stale/", lists.stale, name="stale"),
    path("stale/count/", lists.count, name="count"),
    path("add/<uuid:claim_id>/", case.add, name="add"),
    path("<uuid:case_id>/", case.case, name="case"),
]
