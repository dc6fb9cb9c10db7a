import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from reviewer.site.bodies import bounded

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewer.site.settings")

application = bounded(get_wsgi_application())

# Load everything now, then hide it from the collector, whose full passes would stall a request.
get_resolver().url_patterns  # noqa: B018
gc.freeze()
