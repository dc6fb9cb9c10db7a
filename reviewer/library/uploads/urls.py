from django.urls import path

from reviewer.library.uploads import views

app_name = "uploads"
urlpatterns = [
    path("", views.add, name="add"),
    path("files/", views.stage, name="stage"),
    path("files/<uuid:file_id>/choice/", views.change, name="change"),
    path("files/<uuid:file_id>/discard/", views.discard, name="discard"),
    path("publish/", views.publish, name="publish"),
    path("discard/", views.discard_everything, name="discard_all"),
    path("documents/", views.documents, name="documents"),
]
