from django.urls import path

from reviewer.library import printed, views

app_name = "library"
urlpatterns = [
    path("", views.library, name="library"),
    path("add/", views.add_document, name="add_document"),
    path("<path:key>/versions/add/", views.add_version, name="add_version"),
    path("<path:key>/versions/<int:number>/", views.version, name="version"),
    path("<path:key>/versions/<int:number>/printed/", printed.passage, name="printed"),
    path("<path:key>/versions/<int:number>/pages/<int:page>.jpg", printed.picture, name="picture"),
]
