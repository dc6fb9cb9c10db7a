"""Label Studio Community, on the same PostgreSQL server and under four gunicorn workers."""

import subprocess
from contextlib import contextmanager

import psycopg
from django.db import connection

from tests import servers
from tests.benchmarks.scale.installing import make_environment
from tests.benchmarks.scale.stage import PATIENCE, open_log, warm_up

DATABASE = "label_studio"
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",  # It reads them from a file of its own.
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@contextmanager
def running(venv, folder):
    """Installs it into `venv` if it is not there. Its files go into `folder`."""
    if not (venv / "bin/gunicorn").exists():
        make_environment(venv, "label-studio==1.23.2", "gunicorn")
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE])
        if not cursor.rowcount:
            cursor.execute(f"CREATE DATABASE {DATABASE}")
    (package,) = venv.glob("lib/*/site-packages/label_studio")
    environment = NO_CALLS_HOME | {
        "HOME": str(folder),
        "BASE_DATA_DIR": str(folder),
        "PYTHONPATH": str(package),
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "DJANGO_DB": "default",
        "POSTGRE_NAME": DATABASE,
        **{f"POSTGRE_{x}": str(connection.settings_dict[x]) for x in ("HOST", "PORT", "USER")},
        "LOG_LEVEL": "ERROR",
    }
    folder.mkdir(exist_ok=True)
    port = servers.free_port()
    command = [venv / "bin/gunicorn", "core.wsgi", f"--bind=127.0.0.1:{port}", "--workers=4"]
    with open_log() as log:
        options = {"env": environment, "cwd": folder, "stdout": log, "stderr": log}
        subprocess.run([venv / "bin/python", "-m", "django", "migrate"], check=True, **options)
        with servers.running([*command, f"--timeout={PATIENCE}"], **options):
            warm_up(port, "/user/login/")
            yield port


def settle():
    """As Claimdesk's database is, after filling."""
    address = connection.get_connection_params() | {"dbname": DATABASE}
    with psycopg.connect(**address, autocommit=True) as its_own:
        its_own.execute("VACUUM ANALYZE")
        its_own.execute("CHECKPOINT")
