from hashlib import sha256

import pytest
from fpdf import FPDF
from PIL import Image

from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from reviewer.library import actions
from spans import originals
from spans.models import Extraction
from tests import workspace
from tests.workspace import TRAVEL

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _files_of_its_own(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def pdf(*pages, title="Rules"):
    file = FPDF()
    file.set_title(title)
    file.set_font("Helvetica")
    for text in pages:
        file.add_page()
        if text:
            file.cell(text=text)
        else:
            file.image(Image.new("L", (50, 50)), w=150)
    return bytes(file.output())


def test_spans_and_their_gaps_spell_out_the_text(travel):
    text, spans = travel.content.text, travel.spans.order_by("start")
    assert "".join(span.text + span.gap for span in spans) == text.lstrip()
    assert [text[span.start : span.end] for span in spans] == [span.text for span in spans]


def test_a_version_keeps_its_bytes_and_says_how_they_were_read(travel):
    assert originals.read(travel.sha256) == TRAVEL.encode()
    assert travel.sha256 == sha256(TRAVEL.encode()).hexdigest()
    assert travel.extraction.extractor.startswith("markdown")
    assert travel.document.title == "Travel policy"


def test_a_pdf_records_each_spans_page_and_the_pages_without_text():
    content = pdf("Fares are capped.", "", "Receipts are needed.")
    version = workspace.document("rules", content, suffix=".pdf")
    assert [span.page for span in version.spans.order_by("start")] == [1, 3]
    assert (version.extraction.pages, version.extraction.pages_without_text) == (3, [2])
    assert verify().number == Event.objects.count()


@pytest.mark.parametrize(
    ("content", "suffix"),
    [
        (b"A\0rule.", ".txt"),
        (b"# A&#0;title\n\nA&#xD800;rule.", ".md"),
        (b'---\ntitle: "A\\0title"\n---\n\nA rule.', ".md"),
        (b"# " + b"Long " * 500, ".md"),
        (b"\xff\xfe\x00\xd8", ".txt"),
        (b" \n", ".txt"),
        (pdf("A rule.", title="A\0title"), ".pdf"),
    ],
    ids=["NUL", "entities", "escape", "long title", "lone surrogate", "blank", "NUL in a title"],
)
def test_an_odd_file_is_read_or_fails_but_never_stays_processing(content, suffix):
    version = workspace.document("odd", content, suffix=suffix)
    assert version.status in ("ready", "failed")
    assert "\0" not in version.document.title
    assert verify().number == Event.objects.count()


def test_two_workers_that_read_one_file_store_it_once(monkeypatch):
    version = workspace.document("travel", TRAVEL, indexed=False)
    build_index = actions.build_index

    def overtaken(version, data):
        monkeypatch.setattr(actions, "build_index", build_index)
        outbox.run_due()
        return build_index(version, data)

    monkeypatch.setattr(actions, "build_index", overtaken)
    actions.index_version(version_id=str(version.id))
    assert Event.objects.filter(action="version.indexed").count() == 1


def test_a_file_altered_before_it_is_read_is_never_indexed(tmp_path):
    version = workspace.document("travel", TRAVEL, indexed=False)
    (file,) = tmp_path.rglob(version.sha256)
    file.write_text("Anything goes.")
    outbox.run_due()
    assert not Extraction.objects.exists()
    assert Job.objects.get().error == "DamagedOriginal"
