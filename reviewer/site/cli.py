"""The `claimdesk` command: Django's own, on a prepared database, failing in one line."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import DatabaseError

from reviewer.refusals import Refusal
from reviewer.site import environment, home
from reviewer.site.monitoring import logs
from reviewer.site.schema import prepare_database, upgrade_database

COMMANDS = [
    "demo",
    "serve",
    "worker",
    "scheduler",
    "user",
    "token",
    "assistant",
    "ingest",
    "import",
    "export",
    "snapshot",
    "eval",
    "verify",
    "backup",
    "restore",
    "purge",
]
NOT_FOR_THE_DEMO = (
    "DATABASE_URL",
    "REDIS_URL",
    "CLAIMDESK_URL",
    "CLAIMDESK_SECRET_KEY",
    "CLAIMDESK_S3_",
    "CLAIMDESK_SSO_",
)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reviewer.site.settings")
    arguments = sys.argv[1:]
    if arguments in (["version"], ["--version"]):  # Django would give its own.
        print(version("claimdesk"))
        return
    try:
        if arguments[:1] == ["demo"]:
            _use_demo_folder()
        if arguments[:1] in (["worker"], ["scheduler"]):
            environment.prefer_json_logs()
        django.setup()
        logs.catch_strays()
        if arguments in ([], ["help"], ["--help"], ["-h"]):
            print(_usage())
            return
        if arguments == ["migrate"]:
            print(upgrade_database())
            return
        if arguments[0] in COMMANDS and not {"-h", "--help"} & set(arguments):
            if arguments[0] != "backup":  # It may be the one taken before an upgrade.
                prepare_database()
            arguments.insert(1, "--skip-checks")  # They load every page; the tests run them.
        execute_from_command_line(["claimdesk", *arguments])
    except (Refusal, ImproperlyConfigured, DatabaseError, OSError) as cause:
        sys.exit(f"claimdesk: {' '.join(str(cause).split())}")
    except KeyboardInterrupt:
        sys.exit(130)


def _use_demo_folder() -> None:
    """Sample data must never reach a real installation, whatever the environment says."""
    os.environ["CLAIMDESK_DATA"] = str(home.data_folder() / "demo")
    for name in [name for name in os.environ if name.startswith(NOT_FOR_THE_DEMO)]:
        del os.environ[name]


def _usage() -> str:
    apps = get_commands()
    lines = [f"  {name:<10} {load_command_class(apps[name], name).help}" for name in COMMANDS]
    lines.append(f"  {'migrate':<10} Bring the database up to date, showing each step.")
    return "\n".join(["usage: claimdesk COMMAND [--help]", "", *lines])
