"""`make benchmark ARGS="review --claims 100000"`: fills a throwaway installation and times it."""

import argparse
import os
import tempfile
from contextlib import ExitStack
from importlib import import_module

import django

from tests import servers

parser = argparse.ArgumentParser(prog="benchmark")
parser.add_argument("name", choices=["review", "search", "ingest"])
parser.add_argument("--claims", type=int, default=100_000)
parser.add_argument("--spans", type=int, default=1_000_000)
parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL")
options = parser.parse_args()

with ExitStack() as stack:
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "reviewer.site.settings",
        "CLAIMDESK_DATA": stack.enter_context(tempfile.TemporaryDirectory()),
        "DATABASE_URL": "" if options.sqlite else stack.enter_context(servers.postgres()),
        "REDIS_URL": "",
        "CLAIMDESK_URL": "",
    }
    django.setup()
    import_module("reviewer.site.cli").prepare_database()
    import_module(f"tests.benchmarks.{options.name}").run(options)
