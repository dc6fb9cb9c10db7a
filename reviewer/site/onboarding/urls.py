from django.urls import path

from reviewer.site.onboarding import views

app_name = "onboarding"
urlpatterns = [
    path("start/", views.start, name="start"),
    path("start/dismiss/", views.dismiss, name="dismiss"),
]
