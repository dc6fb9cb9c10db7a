from django.urls import path

from reviewer.library.uploads import views

app_name = "uploads"
urlpatterns = [path("", views.add, name="add")]
