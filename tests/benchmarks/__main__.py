"""`make benchmark ARGS="scale --sizes 100000"`: fills a throwaway installation and times it.

Each module or package here that defines `run(options)` is a command. It may also define
`add_arguments(parser)`, and set `DATABASE = False` if it needs no installation.
"""

import argparse
import os
import re
import signal
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path

import django

from tests.servers import lasting_postgres

# Read, not imported: most modules need Django, which needs to know its database first.
here = Path(__file__).parent
sources = {path.stem: path.read_text() for path in here.glob("[!_]*.py")}
sources |= {path.parent.name: path.read_text() for path in here.glob("*/__init__.py")}
commands = sorted(name for name, source in sources.items() if re.search(r"(?m)^def run\(", source))

parser = argparse.ArgumentParser(prog="benchmark", allow_abbrev=False, conflict_handler="resolve")
parser.add_argument("name", choices=commands)
parser.add_argument("--claims", type=int, default=100_000)
parser.add_argument("--spans", type=int, default=1_000_000)
parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL")
parser.add_argument("--keep", type=Path, metavar="FOLDER", help="the installation, for a later run")
# Help waits for the command's own arguments.
options, _ = parser.parse_known_args([x for x in sys.argv[1:] if x != "--help"] or None)
has_database = not re.search(r"(?m)^DATABASE = False", sources[options.name])
on_postgres = has_database and not options.sqlite

signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # So that its servers stop with it.
with ExitStack() as stack:
    folder = Path(options.keep or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
    url = stack.enter_context(lasting_postgres(folder / "postgres")) if on_postgres else ""
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "reviewer.site.settings",
        "CLAIMDESK_DATA": str(folder / ("data" if on_postgres else "embedded")),
        "DATABASE_URL": url,
        "REDIS_URL": "",
        "CLAIMDESK_URL": "",
    }
    django.setup()
    benchmark = import_module(f"tests.benchmarks.{options.name}")
    if hasattr(benchmark, "add_arguments"):
        benchmark.add_arguments(parser)
    options = parser.parse_args(namespace=argparse.Namespace(folder=folder))
    if has_database:
        import_module("reviewer.site.cli").prepare_database()
    benchmark.run(options)
