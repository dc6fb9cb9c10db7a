"""Known edits to invented policies, read through the real extractors, give the known states."""

import random
import textwrap
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise

import pytest

from spans.comparison import Fate
from tests.benchmarks.invented import Writer
from tests.spans import pdfs
from tests.spans.versions import Revision
from tests.spans.word_files import docx, paragraph, settings, tag

WRITER = Writer(seed=0)


@dataclass
class Section:
    name: str  # Outlives a change of title.
    title: str
    paragraphs: list[list[str]]


def invent(chance):
    WRITER.random = chance
    return [new_section(chance) for _ in range(6)]


def new_section(chance):
    title = WRITER.phrase(2, 3).capitalize()
    sizes = [chance.randint(1, 3) for _ in range(chance.randint(2, 3))]
    return Section(title, title, [[WRITER.sentence() for _ in range(size)] for size in sizes])


def revise(policy, chance):
    """Edits half of the sections. Returns the states due, and what edited sentences became."""
    due, edited = {}, {}
    for section in chance.sample(policy, 3):
        sentences = chance.choice(section.paragraphs)
        sentence = chance.choice(sentences)
        at, reopened = sentences.index(sentence), list(sentences)
        match chance.choice(["edit", "delete", "add", "except", "retitle", "move", "paragraph"]):
            case "edit":
                sentences[at] = edited[sentence] = sentence.replace(" must ", " must not ")
                due[sentence] = Fate.EDITED
            case "delete":
                del sentences[at]
                due[sentence] = Fate.REMOVED
            case "add":
                sentences.insert(at, WRITER.sentence())
            case "except":
                exception = [f"However, {WRITER.phrase(5, 8)}."]
                section.paragraphs.insert(section.paragraphs.index(sentences) + 1, exception)
            case "retitle":
                section.title += " abroad"
                reopened = [each for sentences in section.paragraphs for each in sentences]
            case "move":
                policy.append(Section("moved", WRITER.phrase(2, 3).capitalize(), [[sentence]]))
                del sentences[at]
            case "paragraph":
                section.paragraphs.insert(0, [WRITER.sentence()])
                reopened = []
        due = dict.fromkeys(reopened, Fate.CONTEXT_CHANGED) | due
    policy.insert(chance.randrange(len(policy)), new_section(chance))
    policy.append(policy.pop(chance.randrange(len(policy))))
    return due, edited


def blocks(policy):
    for number, section in enumerate(policy, 1):
        yield True, f"{number}. {section.title}"
        yield from ((False, " ".join(sentences)) for sentences in section.paragraphs if sentences)


def as_markdown(policy, width):
    parts = (f"## {text}" if top else textwrap.fill(text, width) for top, text in blocks(policy))
    return "\n\n".join(parts), "policy.md"


def as_html(policy, _):
    parts = (f"<h2>{text}</h2>" if top else f"<p>{text}</p>" for top, text in blocks(policy))
    return "".join(parts), "policy.html"


def as_docx(policy, _):
    heading = tag("style", settings(name="heading 1"), type="paragraph", styleId="Heading1")
    parts = (
        paragraph(text, pStyle="Heading1") if top else paragraph(text)
        for top, text in blocks(policy)
    )
    return docx(*parts, styles=heading), "policy.docx"


def as_pdf(policy, width):
    pages, y = [[]], 90
    for top, text in blocks(policy):
        wrapped = textwrap.wrap(text, 85)
        if y + 14 * len(wrapped) > 300 + 4 * width:
            pages, y = [*pages, []], 90
        for words in wrapped:
            pages[-1].append(pdfs.line(words, y, size=15 if top else 11, style="B" * top))
            y += 14
        y += 14
    for number, page in enumerate(pages, 1):
        page.append(pdfs.line(f"Page {number} of {len(pages)}", 760, x=280, size=9))
    return bytes(pdfs.build(*pages).output()), "policy.pdf"


@pytest.mark.parametrize(
    ("write_old", "write_new", "seeds"),
    [
        (as_markdown, as_markdown, range(150)),
        (as_html, as_markdown, range(150, 153)),
        (as_markdown, as_docx, range(153, 156)),
        (as_docx, as_pdf, range(156, 158)),
        (as_pdf, as_pdf, range(158, 160)),
    ],
)
def test_known_edits_give_known_states(write_old, write_new, seeds):
    for seed in seeds:
        chance = random.Random(seed)
        policy = invent(chance)
        revised = deepcopy(policy)
        due, edited = revise(revised, chance)
        (old, old_name), (new, new_name) = write_old(policy, 100), write_new(revised, 60)
        revision = Revision(old, new, old_name, new_name)
        for sentence in (x for section in policy for each in section.paragraphs for x in each):
            fate = due.get(sentence, Fate.UNCHANGED)
            assert revision.fate(sentence) == fate, (seed, sentence)
            now = "" if fate == Fate.REMOVED else edited.get(sentence, sentence)
            assert revision.now(sentence) == now, seed
            assert bool(revision.causes(sentence)) == (fate != Fate.UNCHANGED), seed


def test_whatever_is_shuffled_repeated_or_dropped_the_result_is_well_formed():
    parts = [
        "# Fares",
        "## 1. Fares",
        "## Section 2",
        "Pay now.",
        "Pay now. Or later.",
        "- Or later.",
    ]
    parts += [
        "You may:",
        "1. pay",
        "See section 1.",
        "However, no.[^1]",
        "[^1]: Pay now.",
        "___ ___",
    ]
    for seed in range(300):
        chance = random.Random(seed)
        texts = ["\n\n".join(["Rules.", *chance.choices(parts, k=12)]) for _ in range(2)]
        assert Revision(texts[0], texts[0]).changes == [], seed
        revision = Revision(*texts)
        traces, changes = revision.alignment.traces, revision.alignment.changes
        assert [trace.old for trace in traces] == [(x.start, x.end) for x in revision.old]
        assert all(a.new[1] <= b.new[0] for a, b in pairwise(changes)), seed
        for trace, line in zip(traces, revision.old, strict=True):
            assert (trace.new[0] == trace.new[1]) == (trace.fate == Fate.REMOVED), seed
            assert bool(trace.causes) == (trace.fate != Fate.UNCHANGED) or "_" in line.text, seed
