from django.urls import path

from reviewer.review.revisions import views

app_name = "revisions"
urlpatterns = [
    path("library/add/files/<uuid:file_id>/changes/", views.preview, name="preview"),
    path("library/<path:key>/versions/<int:number>/changes/", views.impact, name="impact"),
    path("library/<path:key>/versions/<int:number>/changes/retire/", views.retire, name="retire"),
]
