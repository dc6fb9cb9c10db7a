from django.apps import AppConfig
from django.conf import settings


class AccountsConfig(AppConfig):
    name = "reviewer.accounts"

    def ready(self) -> None:
        if settings.SINGLE_SIGN_ON:
            from reviewer.accounts.sso.configuration import configuration

            configuration()  # A mistake stops the start, and not someone's sign-in.
