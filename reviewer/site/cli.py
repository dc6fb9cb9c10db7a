"""The `claimdesk` command: Django's own, on a prepared database, failing in one line."""

import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    BaseCommand,
    CommandError,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import DatabaseError, connections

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
HELP = ("help", "--help", "-h")
DJANGOS_OPTIONS = {
    "--version",
    "--verbosity",
    "--settings",
    "--pythonpath",
    "--traceback",
    "--no-color",
    "--force-color",
}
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
        _dispatch(*arguments)
    except (Refusal, CommandError, ImproperlyConfigured, DatabaseError, OSError) as cause:
        print("claimdesk:", *str(cause).split(), file=sys.stderr)
        sys.exit(cause.returncode if isinstance(cause, CommandError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)


def _dispatch(name: str = "help", *arguments: str) -> None:
    if name in HELP:
        topics = [each for each in arguments if each not in HELP]
        return _dispatch(topics[0], "--help") if topics else print(_usage())
    if name == "migrate" and not arguments:
        return print(upgrade_database())
    if name in COMMANDS:
        return _run(name, arguments)
    if name not in get_commands():
        raise CommandError(f"There is no command {name!r}. See `claimdesk help`.", returncode=2)
    return execute_from_command_line(["claimdesk", name, *arguments])


def _run(name: str, arguments: Sequence[str]) -> None:
    """Django's `run_from_argv` would report a failure itself, in another form."""
    command = _command(name)
    command.suppressed_base_arguments = DJANGOS_OPTIONS
    command.requires_system_checks = []  # They load every page. The tests run them.
    try:
        options = command.create_parser("claimdesk", name).parse_args(arguments)
    except CommandError as misuse:
        cause = str(misuse).removeprefix("Error: ").rstrip(".")
        raise CommandError(f"{cause}. See `claimdesk {name} --help`.", returncode=2) from None
    if name != "backup":  # It may be the one taken before an upgrade.
        prepare_database()
    try:
        command.execute(**vars(options))
    finally:
        connections.close_all()


def _command(name: str) -> BaseCommand:
    return load_command_class(get_commands()[name], name)


def _use_demo_folder() -> None:
    """Sample data must never reach a real installation, whatever the environment says."""
    os.environ["CLAIMDESK_DATA"] = str(home.data_folder() / "demo")
    for name in [name for name in os.environ if name.startswith(NOT_FOR_THE_DEMO)]:
        del os.environ[name]


def _usage() -> str:
    lines = [f"  {name:<10} {_command(name).help}" for name in COMMANDS]
    lines.append(f"  {'migrate':<10} Bring the database up to date, showing each step.")
    return "\n".join(["usage: claimdesk COMMAND [--help]", "", *lines])
