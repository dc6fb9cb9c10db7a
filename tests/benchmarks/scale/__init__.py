"""The product from outside, as it grows to a million claims, and Label Studio beside it.

`filling` states the shortcuts that filling takes. Measuring takes none: PostgreSQL has its
default settings, and requests are timed from connecting to the last byte. Measuring does add
decisions and claims: each import adds 20,000, which is why the imports come last.
"""

import os
import tempfile
from pathlib import Path

from django.conf import settings
from platformdirs import user_cache_path

from reviewer.answers.models import Audience, Claim
from reviewer.review.models import Decision
from spans.models import Document
from tests.benchmarks.scale import (
    browser,
    filling,
    installing,
    label_studio,
    moving,
    pages,
    reviewing,
)
from tests.benchmarks.scale.results import CLAIMDESK, EMBEDDED, LABEL_STUDIO, Results
from tests.benchmarks.scale.stage import staged

MEASUREMENTS = {
    measure.__name__: measure
    for measure in [
        reviewing.decide,
        reviewing.decide_api,
        reviewing.decide_narrow,
        browser.key_press,
        reviewing.crowd,
        browser.cold_page,
        pages.by_document,
        moving.export,
        pages.pages,
        moving.submit,
        moving.import_api,
        moving.import_file,
        moving.during_import,
        installing.install,
    ]
}
SIZES, EMBEDDED_SIZES = [10_000, 100_000, 1_000_000], [100_000]
EMBEDDED_ONLY = ["decide", "key_press"]
COUNTED = [Claim, Decision, Document, Audience]


def add_arguments(parser):
    add = parser.add_argument
    add("--sizes", type=int, nargs="+", metavar="CLAIMS")
    add("--only", nargs="+", choices=MEASUREMENTS, metavar="NAME", help=", ".join(MEASUREMENTS))
    add("--fill-only", action="store_true")
    add("--effort", type=float, default=1, help="scales how often each thing is done")
    add("--results", type=Path, metavar="FOLDER", help="by default that of --keep, or a new one")
    add(
        "--label-studio",
        type=Path,
        nargs="?",
        const=user_cache_path("claimdesk") / "label-studio",
        metavar="VENV",
        help="measure it too, from this virtual environment, which is made if need be",
    )


def run(options):
    if options.sqlite and options.label_studio:
        raise SystemExit("Label Studio is measured on PostgreSQL only.")
    folder = options.results or options.keep or tempfile.mkdtemp(prefix="claimdesk-results-")
    results = Results(Path(folder))
    sizes = sorted(options.sizes or (EMBEDDED_SIZES if options.sqlite else SIZES))
    names = options.only or (EMBEDDED_ONLY if options.sqlite else MEASUREMENTS)
    names = [] if options.fill_only else [name for name in MEASUREMENTS if name in names]
    product = EMBEDDED if options.sqlite else CLAIMDESK
    for size in sizes:
        if not _grow_to(size):
            continue
        if names:
            with staged(options.effort) as stage:
                for name in names:
                    if name != "install" or size == sizes[-1]:
                        results.take(product, size, MEASUREMENTS[name](stage))
        if options.label_studio and size <= label_studio.LARGEST_SIZE:
            results.take(LABEL_STUDIO, size, label_studio.measure(options, size, names))
    if names:
        print(f"\n{results.tables()}\nAlso in {results.markdown} and {results.json.name}.")
    if results.failures:
        raise SystemExit(f"These failed: {'; '.join(results.failures)}")


def _grow_to(size):
    """False if a kept installation has outgrown it."""
    record = settings.DATA / "filled-to"
    reached = int(record.read_text()) if record.exists() else 0
    print(f"At {size:,} claims{': skipped, as it has more' if size < reached else ''}", flush=True)
    if size < reached:
        return False
    if size > reached:
        filling.fill(size, processes=min(4, len(os.sched_getaffinity(0))))
        record.write_text(str(size))
    filling.catch_up()
    counts = (f"{x.objects.count():,} {x._meta.verbose_name_plural}" for x in COUNTED)
    print(f"  {', '.join(counts)}", flush=True)
    return True
