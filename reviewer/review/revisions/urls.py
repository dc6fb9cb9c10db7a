from django.urls import path

from reviewer.review.revisions import views

app_name = "revisions"
urlpatterns = [
    path("library/<path:key>/versions/<int:number>/changes/", views.impact, name="impact"),
]
