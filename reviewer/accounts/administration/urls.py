from django.urls import path
from django.views.generic import RedirectView

from reviewer.accounts.administration import views

app_name = "administration"
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="administration:people")),
    path("people/", views.people, name="people"),
    path("people/<int:person_id>/", views.person, name="person"),
    path("people/<int:person_id>/deactivate/", views.set_active, {"active": False}, "deactivate"),
    path("people/<int:person_id>/reactivate/", views.set_active, {"active": True}, "reactivate"),
    path("people/<int:person_id>/links/<int:link_id>/", views.revoke_link, name="revoke_link"),
    path("people/<int:person_id>/reset-codes/", views.reset_authenticator, name="reset_codes"),
    path("people/<int:person_id>/disconnect/", views.disconnect, name="disconnect"),
    path("groups/", views.groups, name="groups"),
    path("groups/members/", views.members, name="members"),
    path("sign-in/", views.sign_in, name="sign_in"),
]
