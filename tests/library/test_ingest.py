from io import StringIO
from unittest.mock import patch

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from reviewer.library.lifecycle import void_version
from reviewer.refusals import Invalid
from spans import indexing
from spans.models import Document, Version
from tests import workspace

pytestmark = pytest.mark.django_db


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_files(*names, text=None):
        for name in names:
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text or f"This is {name}.")

    return write_files


def ingest(*arguments, group="everyone"):
    output = StringIO()
    call_command("ingest", *arguments, f"--group={group}", stdout=output, stderr=output)
    return output.getvalue()


def keys():
    return set(Document.objects.values_list("key", flat=True))


def dates():
    versions = Version.objects.order_by("number")
    return [f"{moment:%Y-%m-%d}" for moment in versions.values_list("effective_from", flat=True)]


def test_a_key_is_the_path_below_the_folder_or_the_files_name_without_the_suffix(write):
    write("all/travel.md", "all/hr/leave.v2.TXT", "all/2026.md", "other/deep/pay.md")
    ingest("all", "other/deep/pay.md")
    assert keys() == {"travel", "hr/leave.v2", "2026", "pay"}
    assert {version.status for version in Version.objects.all()} == {"ready"}
    assert not Job.objects.exists()


@pytest.mark.parametrize(("name", "date"), [("a.md", None), ("a/2020-01-01.md", "2020-01-01")])
def test_an_untouched_folder_does_not_undo_a_later_upload(write, name, date):
    write(f"all/{name}")
    ingest("all")
    workspace.document("a", "Corrected.", effective=date)
    output = ingest("all")
    assert "a, version 1, unchanged" in output and ("give --effective" in output) == (not date)
    assert Version.objects.count() == 2
    assert "a, version 3" in ingest("all", "--effective=2099-01-01")


@pytest.mark.parametrize("options", [[], ["--effective=2020-01-01"]])
def test_a_voided_file_stays_voided(write, options):
    write("a.md")
    ingest("a.md")
    void_version(actor=OPERATOR, key="a", number=1, reason="Wrong.")
    assert "version 1, unchanged. That version was voided" in ingest("a.md", *options)
    assert Version.objects.count() == 1


def test_a_key_and_a_date_can_be_given(write):
    write("draft.md")
    ingest("draft.md", "--key=hr/leave", "--effective=14 March 2026")
    assert (keys(), dates()) == ({"hr/leave"}, ["2026-03-14"])


def test_files_named_by_a_date_are_versions_of_one_document_oldest_first(write):
    write("all/hr/leave/2021-05-01.md", "all/hr/leave/3 June 2019.txt", "all/hr/leave/20200101.md")
    ingest("all")
    assert (keys(), dates()) == ({"hr/leave"}, ["2019-06-03", "2020-01-01", "2021-05-01"])


@pytest.mark.parametrize("paths", [["leave"], ["leave/2021-01-01.md", "leave/2020-01-01.md"]])
def test_dated_files_given_directly_take_their_folders_name(write, paths):
    write("leave/2020-01-01.md", "leave/2021-01-01.md")
    ingest(*paths)
    assert (keys(), dates()) == ({"leave"}, ["2020-01-01", "2021-01-01"])


def test_a_dated_link_belongs_to_the_folder_that_holds_the_link(write, tmp_path):
    write("leave/2020-01-01.md", "archive/final.md")
    (tmp_path / "leave/2021-01-01.md").symlink_to(tmp_path / "archive/final.md")
    ingest("leave")
    assert keys() == {"leave"}


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        (["all/a.md", "all/leave.md", "all/leave.txt"], ["all"]),
        (["one/leave.md", "two/leave.md"], ["one", "two"]),
        (["all/a.md", "all/b.md"], ["all", "--key=leave"]),
        (["all/leave.md", "all/leave/2020-01-01.md"], ["all"]),
        (["leave/2020-01-01.md", "leave/20200101.md"], ["leave"]),
        (["uk/leave/2020-01-01.md", "us/leave/2021-01-01.md"], ["uk", "us"]),
    ],
)
def test_files_that_would_share_a_key_are_refused_before_any_is_added(write, files, arguments):
    write(*files)
    with pytest.raises(Invalid, match="would share the key 'leave'"):
        ingest(*arguments)
    assert keys() == set()


def test_a_file_named_by_a_date_with_two_readings_is_refused(write):
    write("leave/03-04-2026.md")
    with pytest.raises(Invalid, match="could be"):
        ingest("leave")


def test_running_it_again_changes_nothing(write):
    write("all/travel.md", "all/leave/2022-01-01.md", "all/leave/2999-01-01.md")
    write(
        "all/leave/2020-01-01.md", "all/leave/2021-01-01.md", "all/leave/2023-01-01.md", text="A."
    )
    ingest("all")
    events = Event.objects.count()
    assert ingest("all").count("unchanged") == 6
    assert Event.objects.count() == events


def test_running_it_again_finishes_a_file_that_was_interrupted(write):
    write("leave.md", text="A rule.")
    workspace.document("leave", "A rule.", indexed=False)
    Job.objects.update(attempts=1, due_at=timezone.now() + outbox.TIME_TO_FINISH)
    ingest("leave.md")
    assert Version.objects.get().status == "ready"


def test_other_groups_are_refused_and_not_applied(write):
    write("leave.md")
    ingest("leave.md", group="hr")
    with pytest.raises(CommandError, match="never changes them"):
        ingest("leave.md", group="everyone")
    assert Document.objects.get().group_names == ["hr"]


def test_hidden_files_are_ignored_and_other_kinds_are_mentioned(write):
    write("all/leave.md", "all/logo.png", "all/.git/notes.md", "all/.draft.md")
    write("all/~$leave.docx", "all/Thumbs.db", "all/__MACOSX/leave.pdf")
    assert "logo.png: passed over" in (printed := ingest("all"))
    assert "Thumbs" not in printed
    assert keys() == {"leave"}


def test_a_file_that_fails_does_not_stop_the_rest_but_fails_the_command(write):
    write("all/broken.pdf", "all/leave.md")
    with pytest.raises(CommandError, match=r"1 of 2 files failed\. all/broken\.pdf"):
        ingest("all")
    assert Version.objects.get(document__key="leave").is_ready
    assert keys() == {"leave"}


def test_nothing_to_add_is_a_failure(write):
    write("all/logo.png")
    with pytest.raises(CommandError, match="no file here"):
        ingest("all")
    with pytest.raises(Invalid, match="no file or folder"):
        ingest("nowhere")


def test_real_policies_and_a_long_pdf_become_exact_spans(corpus, reviewer):
    ingest(str(corpus / "policies"), str(corpus / "files/fpki-common-policy-current.pdf"))
    assert (Document.objects.count(), Version.objects.count()) == (19 + 1, 93 + 1)
    for version in Version.objects.select_related("content"):
        spans = version.spans.values_list("start", "end", "text")
        assert all(version.content.text[start:end] == text for start, end, text in spans)
    (found,) = workspace.expect(
        200, reviewer.get("/search", q="leave", document="tts-leave", limit=1)
    )["results"]
    leave = Version.objects.get(document__key="tts-leave", number=found["version"])
    assert f"{leave.effective_from:%Y-%m-%d}" == "2024-10-16"
    pdf = workspace.expect(200, reviewer.get("/documents/fpki-common-policy-current/versions/1"))
    assert pdf["spans"][-1]["page"] == 124
    assert ingest(str(corpus / "policies")).count("unchanged") == 93
    assert verify().number == Event.objects.count()


def test_an_old_word_file_is_named_as_such(write):
    write("all/leave.md", "all/pay.DOC")
    with pytest.raises(CommandError, match=r"1 of 2 files failed.*pay\.DOC: This is the old Word"):
        ingest("all")
    assert keys() == {"leave"}
    with pytest.raises(CommandError, match="old Word format"):
        ingest("all/pay.DOC")


def test_an_old_word_file_does_not_stop_its_converted_copy(write):
    write("all/pay.md", "all/pay.doc")
    with pytest.raises(CommandError, match="1 of 2 files failed"):
        ingest("all", "--effective=2020-01-01")
    assert keys() == {"pay"}


def test_a_file_that_cannot_be_read_leaves_the_version_in_force_alone(write, travel):
    write("cut.pdf", text="%PDF-1.7 cut short")
    events = Event.objects.count()
    with pytest.raises(CommandError, match="No version was added"):
        ingest("cut.pdf", "--key=travel")
    assert (Version.objects.get(), Event.objects.count()) == (travel, events)
    verify()


def test_a_file_is_read_once_however_often_it_is_ingested(write):
    write("leave.md")
    with patch.object(indexing, "extract", wraps=indexing.extract) as extract:
        ingest("leave.md")
        ingest("leave.md")
    assert extract.call_count == 1


def test_a_missing_group_is_named_once_and_only_new_documents_need_one(write):
    write("all/leave.md", "all/pay.md")
    output = StringIO()
    with pytest.raises(CommandError, match="--group"):
        call_command("ingest", "all", stdout=output)
    assert (output.getvalue(), keys()) == ("", set())
    ingest("all")
    call_command("ingest", "all", stdout=output)
    assert output.getvalue().count("unchanged") == 2
