"""`claimdesk ingest` of real PDFs from start to exit, held to one core. Linux only."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2

from spans.models import Extraction

POLICIES = ["v2.0", "v2.2", "current"]


def run(options):
    files = Path(os.environ["CLAIMDESK_CORPUS"]) / "files"
    policies = [files / f"fpki-common-policy-{name}.pdf" for name in POLICIES]
    ingest("One policy", policies[-1], "--key=one")
    ingest("Three policies", *policies)
    ingest("A dense table", files / "california-warn-report.pdf")
    with tempfile.TemporaryDirectory() as folder:
        ingest("The policies joined into one file", join(policies * 3, Path(folder) / "long.pdf"))


def join(paths, target):
    joined = pypdfium2.PdfDocument.new()
    for path in paths:
        joined.import_pages(pypdfium2.PdfDocument(path))
    joined.save(target)
    return target


def ingest(name, *arguments):
    before, began, peak = pages_read(), time.perf_counter(), 0
    command = [sys.executable, "-m", "manage", "ingest", *arguments, "--group=everyone"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        os.sched_setaffinity(process.pid, {min(os.sched_getaffinity(0))})
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.02)
    seconds, pages = time.perf_counter() - began, pages_read() - before
    assert process.returncode == 0
    print(
        f"{name:<36}{pages:>6,} pages {seconds:5.1f} s {pages / seconds:4.0f} a second {peak:4} MB"
    )


def pages_read():
    return sum(Extraction.objects.values_list("pages", flat=True))


def megabytes(pid):
    """Resident, of a process and its children together."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") // 2**20 + sum(map(megabytes, children))
