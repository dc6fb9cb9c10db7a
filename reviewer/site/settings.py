"""All settings, from the environment. With none set, everything lives in one data folder."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF

from reviewer.site import environment, home

django_stubs_ext.monkeypatch()  # Lets annotations subscript Django's generic classes.

DATA = home.data_folder()
SECRET_KEY = environment.text("CLAIMDESK_SECRET_KEY") or home.secret_key(DATA)
KEY_IS_GENERATED = not environment.text("CLAIMDESK_SECRET_KEY")
DEBUG = False

# Addresses

CONFIGURED_URL = environment.public_url()
PUBLIC_URL = CONFIGURED_URL or home.last_address(DATA)
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _public.hostname]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
ROOT_URLCONF = "reviewer.site.urls"
WSGI_APPLICATION = "reviewer.site.wsgi.application"
CSRF_FAILURE_VIEW = "reviewer.site.views.csrf_failure"
PROBES = ["/healthz", "/readyz", "/metrics"]

# Behind a TLS proxy

ALLAUTH_TRUSTED_PROXY_COUNT = environment.trusted_proxies()
if ALLAUTH_TRUSTED_PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in PROBES]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# The application

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "ninja",
    "template_partials",
    "spans",
    "reviewer.jobs",
    "reviewer.ledger",
    "reviewer.accounts",
    "reviewer.library",
    "reviewer.answers",
    "reviewer.review",
    "reviewer.intake",
    "reviewer.telemetry",
    "reviewer.retention",
    "reviewer.site",
    "evalset",
]

API_ROUTERS = [
    "reviewer.accounts.administration.api.router",
    "reviewer.library.api.router",
    "reviewer.library.printed.router",
    "reviewer.library.uploads.api.router",
    "reviewer.intake.api.router",
    "reviewer.review.api.router",
    "reviewer.telemetry.api.router",
    "reviewer.telemetry.checker_views.router",
    "reviewer.retention.api.router",
    "evalset.api.router",
    "evalset.exporters.api.router",
    "evalset.snapshots.api.router",
    "evalset.runs.api.router",
    "reviewer.intake.asking.api.router",
    "reviewer.intake.sheets.api.router",
    "reviewer.review.revisions.api.router",
    "reviewer.review.answering.api.router",
    "reviewer.review.auditing.api.router",
    "reviewer.intake.corrections.api.router",
    "reviewer.site.assistants.api.router",
    "reviewer.site.webhooks.api.router",
    "reviewer.site.jobs.api.router",
    "reviewer.library.document_api.router",  # Last: its address ends in a key, which holds slashes.
]

MIDDLEWARE = [
    "reviewer.site.monitoring.middleware.RequestMiddleware",
    "reviewer.site.middleware.HttpsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "reviewer.site.monitoring.middleware.ProbeMiddleware",
    "reviewer.site.unavailable.UnavailableMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "reviewer.site.middleware.PageMiddleware",
    "reviewer.site.middleware.SignInMiddleware",
]

# A wheel carries `templates` and `static` inside the package; a checkout has them at the top.
_package = Path(__file__).resolve().parent.parent
_assets = _package / "_bundled" if (_package / "_bundled").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.contrib.humanize.templatetags.humanize", "reviewer.site.moments"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "reviewer.accounts.context.permissions",
                "reviewer.accounts.context.single_sign_on",
            ],
        },
    }
]

FORM_RENDERER = "reviewer.site.fields.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True  # No `collectstatic` step.

USE_I18N = False
TIME_ZONE = environment.time_zone()
FORMAT_MODULE_PATH = "reviewer.site.formats"

# Storage

DATABASES = {"default": environment.database(DATA)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA / "files"  # Apart from the database, the key and the cache. It has no URL.
STORAGES = {
    "default": environment.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 2**20

# Background work

REDIS_URL = CELERY_BROKER_URL = environment.redis_url()
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None  # A worker waits for Redis for as long as it takes.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # Whoever publishes gives up soon on a Redis that is down or stuck. The sweep tries again.
    "socket_connect_timeout": 1,
    "socket_timeout": 2,
    "max_retries": 0,
    "socket_keepalive": True,
    # The outbox redelivers. With kombu's way, acks that fail stop a worker consuming for good.
    "ack_emulation": False,
}

# Dotted names of functions, each with the seconds between its runs. See `reviewer.jobs.periodic`.
PERIODIC_JOBS: dict[str, int] = {
    "reviewer.telemetry.following.keep_up": 10,
    "evalset.catalogue.updating.catch_up": 10,
    "reviewer.retention.daily.purge_what_is_due": 24 * 60 * 60,
}

# These may run for minutes, so both runners keep them out of the way of the rest.
UNHURRIED_JOBS = [
    "reviewer.intake.sheets.running.run_import",
    "reviewer.review.assessing.assess_answers",
    "reviewer.review.assessing.assess_low_risk",
    "reviewer.review.auditing.verifying.run_verification",
    "reviewer.telemetry.following.keep_up",
    "reviewer.retention.daily.purge_what_is_due",
    "reviewer.retention.documents.finish_document",
    "evalset.catalogue.updating.catch_up",
    "evalset.runs.asking.ask_questions",
    "evalset.runs.waiting.judge_answers",
]
LLM, LLM_URL = environment.text("CLAIMDESK_LLM"), environment.text("CLAIMDESK_LLM_URL")
LLM_KEY, LLM_TIMEOUT = environment.text("CLAIMDESK_LLM_KEY"), environment.llm_timeout()
OPENAI_API_KEY = environment.text("OPENAI_API_KEY")
ANTHROPIC_API_KEY = environment.text("ANTHROPIC_API_KEY")
CHECK_MODEL = environment.text("CLAIMDESK_CHECK_MODEL")
WEBHOOK_PRIVATE_HOSTS = environment.items("CLAIMDESK_WEBHOOK_PRIVATE_HOSTS")

# Signing in

SESSION_ENGINE = "reviewer.accounts.session_store"
AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = ["reviewer.accounts.backends.PersonBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 12},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
ACCOUNT_ADAPTER = "reviewer.accounts.adapter.ClosedAccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_USER_MODEL_EMAIL_FIELD = None
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "change_password": "5/m/user",
    "code": "5/5m/user,30/d/user",
    "single_sign_on": "60/m/ip",
}
TOKEN_RATE = environment.token_rate()
# Attempts are counted here, for all web processes together.
CACHES = {
    "default": {
        "BACKEND": f"reviewer.accounts.caches.{'Redis' if REDIS_URL else 'Folder'}Cache",
        "LOCATION": REDIS_URL or DATA / "cache",
    }
}

# Checked at start by `reviewer.accounts.sso.configuration`.
SINGLE_SIGN_ON = environment.starting_with("CLAIMDESK_SSO_")
if SINGLE_SIGN_ON:
    INSTALLED_APPS.append("allauth.socialaccount")

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# Monitoring

METRICS_TOKEN = environment.metrics_token()
_log_format = environment.log_format()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "reviewer.site.monitoring.logs.JsonFormatter"},
        "text": {"()": "reviewer.site.monitoring.logs.TextFormatter"},
    },
    "handlers": {
        name: {
            "class": "logging.StreamHandler",
            "stream": f"ext://sys.{name}",
            "formatter": _log_format,
        }
        for name in ("stdout", "stderr")
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},  # A refusal is an answer, not an incident.
        "waitress.queue": {"level": "ERROR"},
        "reviewer.requests": {
            "level": "INFO" if _log_format == "json" else "WARNING",
            "handlers": ["stdout"],
            "propagate": False,
        },
        # Celery gives these a handler of its own unless they have one.
        "celery.task": {"handlers": ["stderr"], "propagate": False},
        "multiprocessing": {"handlers": ["stderr"], "propagate": False},
    },
}
