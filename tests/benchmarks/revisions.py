"""Every sentence of real policies, followed into the next version. Needs CLAIMDESK_CORPUS."""

import os
import random
import re
import time
import unicodedata
from collections import Counter
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from pathlib import Path

from spans.comparison import Alignment, Fate, compare
from tests.benchmarks.invented import Writer
from tests.spans.versions import read

DATABASE = False

_NUMBER = r"(?:\d+|[A-Za-z]|[ivxIVX]+)(?:\.\d+)*"
_LABEL = re.compile(
    rf"^(?:o |(?:Section|Appendix|Step) {_NUMBER}\b|\(?{_NUMBER}[.)] |\d+(?:\.\d+)+ )", re.M
)
_MARK = re.compile(r"\[\d+\]")
_CLAUSE_NUMBER = re.compile(rf"{_NUMBER}")
_NAMES_CLAUSES = re.compile(r"(?i)section|paragraph|appendix|clause|exhibit|§")


def add_arguments(parser):
    parser.add_argument("--sample", type=int, default=0, help="print this many context_changed")
    parser.add_argument("--seed", type=int, default=1)


def run(options):
    reopened, wrong = [], 0
    for name, pairs in real_pairs(Path(os.environ["CLAIMDESK_CORPUS"])).items():
        fates, renumbered, slowest = Counter(), 0, 0
        for paths in pairs:
            (before, old), (after, new) = map(read_file, paths)
            alignment, seconds = timed(compare, old, new)
            slowest = max(slowest, seconds)
            for line in old:
                trace = alignment.follow(line.start, line.end)
                fates[trace.fate] += 1
                if trace.fate == Fate.CONTEXT_CHANGED:
                    reopened.append((paths, alignment, trace))
            for was, now in kept_wordings(before, after, alignment):
                if is_renumbered(was, now):
                    renumbered += 1
                elif words(was) != words(now) and words(was, labels=True) != words(
                    now, labels=True
                ):
                    wrong += 1
                    print(f"WORDS CHANGED in {paths[1]}:\n  {was!r}\n  {now!r}")
        shares = ", ".join(f"{fate} {fates[fate] / fates.total():.1%}" for fate in Fate)
        print(f"{name}: {len(pairs)} pairs, {fates.total():,} spans: {shares}")
        print(f"  {renumbered} kept with a reference renumbered; slowest pair {slowest:.2f} s")
    print(f"Called the same though their words changed: {wrong}")
    for each in random.Random(options.seed).sample(reopened, options.sample):
        show(*each)
    if not options.sample:
        time_large_pairs()
    assert not wrong


def real_pairs(corpus):
    common = [corpus / f"files/fpki-common-policy-{n}.pdf" for n in ("v2.0", "v2.2", "current")]
    folders = sorted(path for path in (corpus / "policies").iterdir() if path.is_dir())
    return {
        "Markdown policies": [p for folder in folders for p in pairwise(sorted(folder.iterdir()))],
        "Common Policy PDFs": list(pairwise(common)),
        "Common Policy, DOCX to PDF": [(common[-1].with_suffix(".docx"), common[-1])],
    }


@cache
def read_file(path):
    return read(path.read_bytes(), path.name)


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def kept_wordings(before, after, alignment):
    """Both texts of all that is called the same. Spans that were joined are taken together."""
    olds = {}
    for trace in alignment.traces:
        if trace.fate in (Fate.UNCHANGED, Fate.CONTEXT_CHANGED):
            olds.setdefault(trace.new, []).append(trace.old)
    for (start, end), ranges in olds.items():
        yield before[ranges[0][0] : ranges[-1][1]], after[start:end]


def words(text, *, labels=False):
    """Words, numbers and signs, read without any of the comparison's own code."""
    text = _MARK.sub("", unicodedata.normalize("NFKC", text))
    text = text if labels else _LABEL.sub("", text + " ")
    text = re.sub(r"(?<=[a-zA-Z])\s*[-‐–—]+\s*(?=[a-zA-Z])", "", text)
    return re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[%$€£<>=+]", text)


def is_renumbered(was, now):
    before, after = words(was), words(now)
    if before == after or not _NAMES_CLAUSES.search(was):
        return False
    return all(
        tag == "replace"
        and _NAMES_CLAUSES.search(" ".join(before[max(0, i - 6) : i]))
        and all(map(_CLAUSE_NUMBER.fullmatch, before[i:i_stop] + after[j:j_stop]))
        for tag, i, i_stop, j, j_stop in SequenceMatcher(None, before, after).get_opcodes()
        if tag != "equal"
    )


def show(paths, alignment, trace):
    before, after = (read_file(path)[0] for path in paths)
    print(f"\n{paths[1].parent.name}/{paths[1].name}: {before[slice(*trace.old)][:100]!r}")
    for cause in trace.causes[:3]:
        old, new = alignment.changes[cause]
        was, now = before[slice(*old)].split(), after[slice(*new)].split()
        differences = [
            f"{' '.join(was[i:i_stop])[:60]!r} > {' '.join(now[j:j_stop])[:60]!r}"
            for tag, i, i_stop, j, j_stop in SequenceMatcher(None, was, now).get_opcodes()
            if tag != "equal"
        ]
        print(f"  in {' '.join(was or now)[:40]!r}: {'; '.join(differences[:3]) or 'moved'}")


def time_large_pairs():
    text, sentences = Writer(seed=1).policy(1000)
    revised = text
    for sentence in sentences[::25]:
        revised = revised.replace(sentence, sentence.replace(" must ", " may "))
    same = "Receipts must be kept for 7 years.\n\n" * 10_000
    for name, before, after in [
        ("1 MB with 360 edits", text, revised),
        ("Two unrelated texts of 1 MB", text, Writer(seed=2).policy(1000)[0]),
        ("10,000 identical sentences, one added", same, "Keep them dry.\n\n" + same),
        ("10,000 identical sentences, all edited", same, same.replace("7", "6")),
    ]:
        old, new = read(before)[1], read(after)[1]
        print(f"{name:<42}{len(old):>7,} spans {timed(compare, old, new)[1]:5.2f} s")
    paths = real_pairs(Path(os.environ["CLAIMDESK_CORPUS"]))["Common Policy PDFs"][-1]
    dumped = compare(*(read_file(path)[1] for path in paths)).dump()
    seconds = min(timed(Alignment.load, dumped)[1] for _ in range(5))
    print(
        f"Loading a stored comparison of two PDFs: {1000 * seconds:.1f} ms, {len(dumped):,} bytes"
    )
