from django.urls import path

from evalset import views

app_name = "evalset"
urlpatterns = [
    path("", views.cases, name="cases"),
    path("export/", views.export, name="export"),
]
