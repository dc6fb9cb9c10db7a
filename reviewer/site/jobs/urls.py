from django.urls import path

from reviewer.site.jobs import views

urlpatterns = [
    path("", views.jobs, name="jobs"),
    path("retry/", views.retry, name="retry_jobs"),
    path("<int:job_id>/retry/", views.retry, name="retry_job"),
]
