from django.urls import path

from reviewer.accounts.views import account, codes, doors, sso

app_name = "accounts"
urlpatterns = [
    path("", account.account, name="account"),
    path("link/<str:secret>/", doors.link, name="link"),
    path("welcome/<str:secret>/", doors.welcome, name="welcome"),
    path("confirm/", doors.confirm, name="confirm"),
    path("code/", codes.code, name="code"),
    path("authenticator/", codes.authenticator, name="authenticator"),
    path("authenticator/new/", codes.enrol, name="enrol"),
    path("sso/", sso.sign_in, name="sso"),
    path("sso/confirm/", sso.confirm, name="sso_confirm"),
    path("sso/connect/", sso.connect, name="sso_connect"),
    path("sso/callback/", sso.callback, name="sso_callback"),
]
