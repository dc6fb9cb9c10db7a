import os
import sys
import time

import pytest

from spans.extraction import Unreadable, extract
from spans.extraction.isolation import Limits, isolated


def test_the_function_runs_in_another_process():
    assert isolated(os.getpid) != os.getpid()


def test_what_is_printed_does_not_spoil_the_result_or_reach_the_log(capfd):
    assert isolated(os.write, 1, b"noise") == 5
    assert capfd.readouterr() == ("", "")


def test_a_refusal_is_passed_on():
    with pytest.raises(Unreadable, match="The file is empty"):
        isolated(extract, b"", "policy.txt")


def test_time_is_limited():
    with pytest.raises(Unreadable, match=r"timed out after 0\.2 seconds"):
        isolated(time.sleep, 30, limits=Limits(seconds=0.2))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_memory_is_limited():
    with pytest.raises(Unreadable, match="more than 300 MB of memory"):
        isolated(bytearray, 400 * 1024**2, limits=Limits(memory=300 * 1024**2))


@pytest.mark.parametrize("call", [(os.abort,), (int, "not a number")])
def test_a_crash_is_named(call):
    with pytest.raises(Unreadable, match="crashed"):
        isolated(*call)


def test_nothing_is_imported_from_the_current_directory(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", ".")
    monkeypatch.setattr(sys, "path", ["", ".", *sys.path])
    assert isolated(abs, -1) == 1


def test_a_process_loads_no_format_that_it_does_not_read():
    loaded = isolated(eval, "list(__import__('sys').modules)")
    assert not {"chardet", "pypdfium2", "pyromark", "turbohtml"} & set(loaded)
