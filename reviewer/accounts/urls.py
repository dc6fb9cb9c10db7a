from django.urls import path

from reviewer.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.account, name="account"),
    path("link/<str:secret>/", views.link, name="link"),
    path("welcome/<str:secret>/", views.welcome, name="welcome"),
]
