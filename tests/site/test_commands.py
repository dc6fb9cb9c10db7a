"""Real processes are slow to start, so each test follows one story."""

import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from io import StringIO

import pytest
from django.core.management import call_command

from reviewer.answers.models import Violation
from reviewer.review.models import Reason
from reviewer.site import cli
from tests.servers import wait_until
from tests.site.demo_history import check_the_history
from tests.site.installation import CHECKOUT, Installation
from tests.workspace import TRAVEL


def execute(claimdesk, script):
    with closing(sqlite3.connect(claimdesk.data / "claimdesk.sqlite3")) as database:
        database.executescript(script)


def test_a_first_day_from_an_empty_folder(tmp_path):
    claimdesk = Installation(tmp_path)
    (tmp_path / "travel.md").write_text(TRAVEL)
    with claimdesk.serving() as server:
        (welcome,) = server.links()
        assert welcome.startswith("http://127.0.0.1:")
        assert "Create the first account" in server.get(welcome).text

        link = claimdesk.last_line("user", "add", "Ada", "--role", "lead")
        assert "Welcome, <bdi>Ada</bdi>" in server.get(link).text
        token = claimdesk.last_line("token", "Ada")
        claimdesk.last_line("ingest", "travel.md", "--group", "everyone")
        assert server.get("/api/v1/search?q=receipts", token).json()["results"]

        assert server.upload(token, "leave", "Leave is 25 days a year.").status == 202
        wait_until(lambda: server.has_read(token, "leave"))
        assert "--port" in claimdesk.failure("serve", "--port", str(server.port))
    assert server.process.returncode == 0
    assert "Traceback" not in server.log.read_text()
    for private in (claimdesk.data, claimdesk.data / "secret-key"):
        assert private.stat().st_mode & 0o077 == 0

    execute(claimdesk, "DROP TRIGGER spans_span_no_update; UPDATE spans_span SET text = 'Any.'")
    assert "was altered" in claimdesk.failure("verify")
    assert "trigger" in claimdesk.failure("serve", "--port", "0")


def test_two_commands_can_start_at_once_on_an_empty_folder(tmp_path):
    claimdesk = Installation(tmp_path)
    with (
        claimdesk.start("user", "add", "Ada", "--role", "lead", "--group", "legal") as one,
        claimdesk.start("assistant", "add", "helpdesk", "--reviewers", "legal") as other,
    ):
        assert [process.communicate()[1] for process in (one, other)] == ["", ""]
    assert (one.returncode, other.returncode) == (0, 0)
    assert "in 4 events" in claimdesk.run("verify").stdout
    assert "Nobody is called 'Eve'" in claimdesk.failure("token", "Eve")
    assert "REDIS_URL" in claimdesk.failure("worker")


@pytest.mark.parametrize(
    "setting",
    ["DATABASE_URL", "REDIS_URL", "CLAIMDESK_URL", "CLAIMDESK_TIME_ZONE", "CLAIMDESK_LLM_TIMEOUT"],
)
def test_a_malformed_setting_is_named_in_one_line(tmp_path, setting):
    assert setting in Installation(tmp_path, **{setting: "nonsense"}).failure("verify")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate", "There is no command 'evaluate'. See `claimdesk help`."),
        ("snapshot create", "the following arguments are required: name. See `claimdesk snap"),
        ("eval v1 --ask --quick", "unrecognized arguments: --quick. See `claimdesk eval --help`."),
    ],
)
def test_misuse_is_told_in_one_line_like_any_failure(arguments, cause, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["claimdesk", *arguments.split()])
    monkeypatch.setattr("django.setup", lambda: None)
    monkeypatch.setattr(cli.logs, "catch_strays", lambda: None)
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"claimdesk: {cause}")


def test_help_on_help_is_the_list_of_commands(capsys):
    cli._dispatch("help", "--help")
    assert capsys.readouterr().out.startswith("usage: claimdesk COMMAND")


def test_a_damaged_database_is_reported_in_one_line(tmp_path):
    claimdesk = Installation(tmp_path)
    claimdesk.data.mkdir()
    (claimdesk.data / "claimdesk.sqlite3").write_text("Not a database. " * 100)
    assert "not a database" in claimdesk.failure("verify")


def test_the_demo_shows_every_failure_verifies_and_leaves_a_real_installation_alone(tmp_path):
    real = tmp_path / "real.sqlite3"
    claimdesk = Installation(tmp_path, DATABASE_URL=f"sqlite:///{real}")
    demo = Installation(tmp_path, CLAIMDESK_DATA=str(claimdesk.data / "demo"))
    with claimdesk.serving("demo") as server:
        assert "Welcome, <bdi>Demo lead</bdi>" in server.get(server.links()[0]).text
        token = demo.last_line("token", "Demo lead")
        figures = server.get("/api/v1/telemetry", token).json()
        assert server.get("/api/v1/ask/assistants", token).json()["results"]
        check_the_history(lambda path: server.get(f"/api/v1{path}", token).json())
    assert {code for code, n in figures["violations"].items() if n} == set(Violation.values)
    assert {code for code, n in figures["reasons"].items() if n} == {*Reason.values} - {
        "answerable"
    }
    assert figures["declined"] > 0
    assert not real.exists()
    assert [path.name for path in claimdesk.data.iterdir()] == ["demo"]

    with claimdesk.serving("demo") as again:
        assert len(again.links()) == len(server.links())
    assert len(demo.last_line("verify")) == 64


def test_a_wheel_serves_pages_and_static_files_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "-d", tmp_path]
    subprocess.run(build, cwd=CHECKOUT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    unpacked = tmp_path / "packages"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(unpacked)
    packages = {path.name for path in unpacked.iterdir() if path.suffix != ".dist-info"}
    assert packages == {"evalset", "reviewer", "spans"}
    assert (unpacked / "reviewer/site/sample/travel.pdf").exists()

    script = f"from reviewer.site import cli; assert {str(unpacked)!r} in cli.__file__; cli.main()"
    program = (sys.executable, "-c", script)
    with Installation(tmp_path, program=program, PYTHONPATH=str(unpacked)).serving() as server:
        assert "/static/css/base.css" in server.get("/account/sign-in/").text
        for file in ("css/base.css", "js/desk.js"):
            assert server.get(f"/static/{file}").status == 200


def test_the_migrations_are_up_to_date(db):
    output = StringIO()
    call_command("makemigrations", "--check", "--dry-run", stdout=output)
    assert "No changes" in output.getvalue()
