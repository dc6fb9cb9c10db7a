from django.urls import path

from evalset.exporters import views

app_name = "exports"
urlpatterns = [path("", views.download, name="download")]
