from django.urls import path

from reviewer.site.webhooks import views

app_name = "webhooks"
urlpatterns = [
    path("", views.index, name="webhooks"),
    path("<int:webhook_id>/", views.detail, name="webhook"),
    path("<int:webhook_id>/on/", views.switch, {"enabled": True}, name="switch_on"),
    path("<int:webhook_id>/off/", views.switch, {"enabled": False}, name="switch_off"),
    path("<int:webhook_id>/secret/", views.rotate_secret, name="rotate_secret"),
    path("<int:webhook_id>/remove/", views.remove, name="remove"),
    path("<int:webhook_id>/test/", views.send_test, name="send_test"),
    path("<int:webhook_id>/retry/", views.retry, name="retry_all"),
    path("<int:webhook_id>/retry/<uuid:delivery_id>/", views.retry, name="retry"),
]
