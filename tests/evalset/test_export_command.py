import os
from hashlib import sha256
from threading import Thread

import pytest
from django.core.management import call_command

from evalset.exporters import EXPORTERS
from reviewer.refusals import Invalid, NotFound
from tests.answers.helpers import first
from tests.workspace import claim


@pytest.fixture
def rejected(helpdesk, lead):
    lead.reject(first(helpdesk.submit()))
    return lead.reject(first(helpdesk.submit(claim("It is $5."), model="m")), "contradicted")


def test_page_api_and_command_give_the_same_file(rejected, lead, tmp_path):
    for name, exporter in EXPORTERS.items():
        path = tmp_path / f"cases{exporter.suffix}"
        call_command("export", "--output", path, "--reason", "contradicted", "--model", "m")
        query = {"format": name, "reason": "contradicted", "model": "m"}
        page = lead.pages.get("/cases/export/", query)
        assert page["Content-Disposition"] == f'attachment; filename="{path.name}"'
        assert path.read_bytes() == page.getvalue() == lead.get("/cases/export", **query).getvalue()
    assert len((tmp_path / "cases.jsonl").read_text().splitlines()) == 1


def test_a_filter_that_nothing_can_meet_exports_no_cases(rejected, lead):
    reply = lead.get("/cases/export", format="jsonl", document="unknown")
    assert (reply.status_code, reply.getvalue()) == (200, b"")


def test_a_failed_export_leaves_the_old_file_and_nothing_else(rejected, tmp_path, monkeypatch):
    def fails_midway(found):
        yield from ()
        raise OSError("No space left on device")

    path = tmp_path / "cases.csv"
    path.write_text("Earlier.")
    path.chmod(0o600)
    with monkeypatch.context() as patch:
        patch.setattr("evalset.exporters.exporting.exportable_cases", fails_midway)
        for failure, *arguments in [
            (OSError, "--output", path),
            (OSError, "--output", tmp_path / "new.csv"),
            (NotFound, "--output", path, "--snapshot", "missing"),
            (NotFound, "--output", path, "--snapshot", ""),
            (Invalid, "--output", path, "--days", "0"),
            (Invalid, "--output", tmp_path / "missing" / "cases.csv"),
        ]:
            with pytest.raises(failure):
                call_command("export", *arguments)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "Earlier.")]

    call_command("export", "--output", path)
    assert (b"It is $5." in path.read_bytes(), path.stat().st_mode & 0o777) == (True, 0o600)


def test_a_pipe_is_written_to_and_not_replaced(rejected, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    read = []
    reader = Thread(target=lambda: read.append(pipe.read_text()), daemon=True)
    reader.start()
    call_command("export", "--output", pipe)
    reader.join(10)
    assert (pipe.is_fifo(), read[0].count("\n")) == (True, 2)


def test_snapshots_are_frozen_listed_compared_and_exported(rejected, capsys):
    def printed(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    its_hash = printed("snapshot", "create", "old", "--reason", "condition_omitted").split()[-1]
    assert "Froze 2 cases" in printed("snapshot", "create", "new")
    assert sha256(printed("export", "--snapshot", "old").encode()).hexdigest() == its_hash
    old, new = (line.split() for line in printed("snapshot", "list").splitlines())
    assert (old[0], old[-2:], new[-2:]) == (its_hash, ["1", "old"], ["2", "new"])
    assert printed("snapshot", "diff", "old", "new").splitlines() == [
        f"added   {rejected['id']}",
        "1 added, 0 removed, 0 changed.",
    ]
