import os
from collections import defaultdict
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from reviewer.jobs import outbox
from reviewer.jobs.models import Job
from reviewer.ledger.models import Event
from reviewer.ledger.verification import verify
from reviewer.library.actions import readership_of
from reviewer.library.models import StagedFile
from reviewer.library.uploads import publishing, reading, staging
from reviewer.library.uploads.storage import KEPT_FOR, file_of
from spans import originals
from spans.models import Document, SearchEntry, Version
from tests import workspace
from tests.spans import pdfs
from tests.workspace import expect

pytestmark = pytest.mark.django_db


def rules(first=0, last=20):
    return [f"Clause c{n} lets team t{n} spend s{n} on goods g{n}." for n in range(first, last)]


def policy(first=0, last=20, title="Spending"):
    return "\n\n".join([f"# {title}" if title else "", *rules(first, last)])


def send(person, name, content, **fields):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return person.api.post("/api/v1/uploads", {"file": file, **fields})


def stage(person, name, content, **fields):
    staged = expect(202, send(person, name, content, **fields))
    outbox.run_due()
    return f"/uploads/{staged['id']}"


def preview(person, path):
    return expect(200, person.get(path))


def proposed(person, path, *fields):
    return tuple(preview(person, path)["proposal"][name] for name in fields or ("kind", "key"))


def publish(person, path, groups=("hr",)):
    (seen,) = proposed(person, path, "seen")
    return person.post(f"{path}/publish", {"seen": seen, "groups": groups})


def publish_all(person, groups=("hr",)):
    shown = person.pages.get("/library/add/").context["certain"]
    files = [f"{each.file.pk} {each.seen}" for each in shown]
    return person.pages.post("/library/add/publish/", {"file": files, "groups": groups})


def choose(person, path, kind, key, **fields):
    return person.post(f"{path}/choice", {"kind": kind, "key": key, **fields})


def library():
    return list(Version.objects.order_by("uploaded_at").values_list("document__key", "filename"))


@pytest.fixture
def spending(db):
    return workspace.document("spending", policy(), groups=["hr"], effective="2022-01-01")


# Staging


def test_a_staged_file_is_read_by_a_job_and_reaches_nothing_else(librarian):
    events = Event.objects.count()
    staged = expect(202, send(librarian, "Spending rules.md", policy()))
    assert (staged["status"], staged["proposal"]) == ("reading", None)
    outbox.run_due()
    read = preview(librarian, f"/uploads/{staged['id']}")
    assert (read["title"], read["proposal"]["key"]) == ("Spending", "spending-rules")
    assert read["opening"].startswith("Spending Clause c0")
    assert (library(), SearchEntry.objects.count(), Event.objects.count()) == ([], 0, events)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.png", "x", "not a kind"), ("a.doc", "x", "old Word"), ("a.md", "", "empty")],
)
def test_what_can_never_be_read_is_not_staged(librarian, name, content, cause):
    assert cause in expect(422, send(librarian, name, content))["detail"]
    assert not StagedFile.objects.exists()


def test_a_file_that_cannot_be_read_says_why_and_keeps_no_bytes(librarian):
    locked = pdfs.build(pdfs.lines("Secret."))
    locked.set_encryption(owner_password="owner", user_password="user")
    path = stage(librarian, "locked.pdf", bytes(locked.output()))
    failed = preview(librarian, path)
    assert failed["status"] == "failed" and "password" in failed["error"]
    assert not file_of(failed["id"]).exists()
    expect(409, librarian.post(f"{path}/publish", {"seen": ""}))


def test_pages_without_text_and_scanned_pages_are_warned_of(librarian):
    path = stage(librarian, "a.md", policy())
    StagedFile.objects.update(pages_without_text=[2], ocr_pages=[3, 4])
    missing, scanned = preview(librarian, path)["warnings"]
    assert "page 2" in missing and "pages 3–4" in scanned


def test_discarding_removes_the_bytes_even_while_the_file_is_being_read(librarian, monkeypatch):
    staged, extract = expect(202, send(librarian, "a.md", policy())), reading.extract

    def discard_meanwhile(*arguments):
        assert librarian.api.delete(f"/api/v1/uploads/{staged['id']}").status_code == 204
        return extract(*arguments)

    monkeypatch.setattr(reading, "extract", discard_meanwhile)
    reading.read_staged(file_id=staged["id"])
    assert not StagedFile.objects.exists() and not file_of(staged["id"]).exists()


def test_abandoned_files_and_stray_bytes_are_swept_away(librarian):
    old, fresh = (preview(librarian, stage(librarian, name, name)) for name in ("a.md", "b.md"))
    long_ago = timezone.now() - KEPT_FOR - timedelta(minutes=1)
    StagedFile.objects.filter(pk=old["id"]).update(staged_at=long_ago)
    file_of("stray").write(b"")
    os.utime(default_storage.path(file_of("stray").name), (0, 0))
    Job.objects.update(due_at=timezone.now())
    outbox.run_due()
    assert [file_of(x).exists() for x in (old["id"], "stray", fresh["id"])] == [False, False, True]
    assert StagedFile.objects.get().filename == "b.md"
    assert Job.objects.get().due_at > timezone.now()


def test_only_so_many_files_may_wait(librarian, monkeypatch):
    monkeypatch.setattr(staging, "MOST_STAGED", 1)
    stage(librarian, "a.md", "One.")
    expect(409, send(librarian, "b.md", "Two."))


# Proposals


def test_a_renamed_revision_in_another_format_is_proposed_as_a_version(librarian, spending):
    path = stage(librarian, "scan0042.pdf", bytes(pdfs.build(pdfs.lines(*rules(4, 24))).output()))
    assert proposed(librarian, path) == ("version", "spending")
    share, in_force, doubt = proposed(
        librarian, path, "wording_shared", "version_in_force", "doubt"
    )
    assert (share, in_force, doubt) == (pytest.approx(0.8, abs=0.05), 1, None)
    assert "Other approvals stand" in librarian.pages.get("/library/add/").text
    assert expect(200, publish(librarian, path))["published"] == {"key": "spending", "version": 2}


@pytest.mark.parametrize(
    ("day", "effect"),
    [
        ("", "supersedes"),
        ("2023-05-01", "supersedes"),
        ("2099-01-01", "waits"),
        ("2020-01-01", "older"),
    ],
)
def test_a_date_in_the_name_has_the_effect_that_was_foretold(librarian, spending, day, effect):
    path = stage(librarian, f"x {day}.md", policy(1))
    assert proposed(librarian, path, "effect") == (effect,)
    expect(200, publish(librarian, path))
    (document,) = expect(200, librarian.get("/documents"))["results"]
    assert document["version_in_force"] == (2 if effect == "supersedes" else 1)


def test_the_same_bytes_are_already_here(librarian, spending):
    path = stage(librarian, "again.md", policy())
    assert proposed(librarian, path) == ("duplicate", "spending")
    expect(409, publish(librarian, path))
    twins = [stage(librarian, name, "Only this.") for name in ("a.md", "b.md")]
    assert [proposed(librarian, each, "kind") for each in twins] == [("new",), ("duplicate",)]


def test_a_policy_that_quotes_a_little_of_another_is_new(librarian, spending):
    assert proposed(librarian, stage(librarian, "x.md", policy(17, 40, "Gifts"))) == ("new", "x")


@pytest.mark.parametrize(
    ("name", "content", "doubt"),
    [
        ("x.md", policy(1, title="Spending abroad"), "its title is not"),
        ("spending.md", policy(50, 70, "Gifts"), "same name"),
        ("x-archived.md", policy(1), "older than version 1"),
        ("x 03-04-2024.md", policy(1), "more than one way"),
    ],
    ids=["title", "key", "age", "date"],
)
def test_a_doubtful_version_is_not_published_with_the_rest(
    librarian, spending, name, content, doubt
):
    path = stage(librarian, name, content)
    assert doubt in proposed(librarian, path, "doubt")[0]
    publish_all(librarian)
    assert len(library()) == 1
    assert expect(200, publish(librarian, path))["published"]["version"] == 2


def test_no_date_can_put_an_old_file_behind_an_undated_first_version(librarian):
    workspace.document("spending", policy(), groups=["hr"])
    old = stage(librarian, "x-archived 2001-01-01.md", policy(1))
    assert "whatever date you give" in proposed(librarian, old, "doubt")[0]
    later = stage(librarian, "x.md", policy(2))
    assert proposed(librarian, later, "explanation") == ("It supersedes version 1 at once.",)


def test_sister_documents_of_one_date_stay_apart(librarian, spending):
    path = stage(librarian, "x 2022-01-01.md", policy(1, title="Corporate spending"))
    kind, (caution,) = proposed(librarian, path, "kind", "cautions")
    assert kind == "new" and "shared with “Spending”" in caution


def test_versions_dropped_together_become_one_document_oldest_first(librarian):
    for name, first in [("c 2024-01-01.md", 20), ("a 2020-01-01.md", 0), ("b 2022-01-01.md", 10)]:
        stage(librarian, name, policy(first, first + 20, title=""))
    assert "Published 3 files" in publish_all(librarian).text
    assert library() == [("a", f"{x}-01-01.md") for x in ("a 2020", "b 2022", "c 2024")]
    assert Document.objects.get().group_names == ["hr"]
    assert not any(file_of(file.pk).exists() for file in StagedFile.objects.all())
    outbox.run_due()
    verify()


def test_undated_versions_are_ordered_by_what_their_names_say(librarian):
    names = ["p-archived.md", "p-v2.9.md", "p-v2.10.md", "p-current.md"]
    for first, name in enumerate(reversed(names)):
        stage(librarian, name, policy(first))
    publish_all(librarian)
    assert library() == [("p", name) for name in names]


def test_a_later_version_follows_the_first_wherever_that_goes(librarian):
    first, second, third = (stage(librarian, f"{n}.md", policy(n, title="")) for n in (1, 2, 3))
    assert "Publish 1.md first" in expect(409, publish(librarian, second))["detail"]
    assert librarian.api.delete(f"/api/v1{first}").status_code == 204
    expect(200, choose(librarian, second, "new", "hr/spending", title="What we spend"))
    expect(200, publish(librarian, second))
    assert proposed(librarian, third, "key", "title") == ("hr/spending", "What we spend")


def test_redating_the_first_version_makes_no_rival_of_the_others(librarian):
    first, _ = (stage(librarian, f"p 202{n}-01-01.md", policy(n)) for n in (1, 2))
    expect(200, choose(librarian, first, "new", "q", title="Ours", effective_from="2023-01-01"))
    publish_all(librarian)
    assert library() == [("q", "p 2022-01-01.md"), ("q", "p 2021-01-01.md")]
    assert Document.objects.get().title == "Ours"


def test_any_proposal_can_be_overridden(librarian, spending):
    alike, unlike = stage(librarian, "a.md", policy(1)), stage(librarian, "b.md", "Quite other.")
    expect(409, choose(librarian, alike, "new", "spending"))
    expect(422, choose(librarian, alike, "new", "../x"))
    expect(200, choose(librarian, alike, "new", "sister"))
    expect(200, choose(librarian, unlike, "version", "spending", effective_from="2099-01-01"))
    publish_all(librarian)
    assert set(library()[1:]) == {("sister", "a.md"), ("spending", "b.md")}


def test_a_file_can_be_staged_as_a_version_of_a_given_document(librarian, spending):
    assert (
        "a version of <bdi>Spending" in librarian.pages.get("/library/add/?document=spending").text
    )
    path = stage(librarian, "x.md", "Quite other.", document="spending")
    assert proposed(librarian, path) == ("version", "spending")
    assert "almost no wording" in proposed(librarian, path, "doubt")[0]


@pytest.mark.parametrize(("name", "content"), [("x.md", "Quite other."), ("x-old.md", policy(1))])
def test_only_a_choice_made_after_the_preview_confirms(librarian, spending, name, content):
    path = stage(librarian, name, content, document="spending")
    publish_all(librarian)
    assert len(library()) == 1
    assert expect(200, choose(librarian, path, "version", "spending"))["proposal"]["cautions"]
    publish_all(librarian)
    assert len(library()) == 2


@pytest.mark.parametrize("fields", [{}, {"document": "spending"}])
@pytest.mark.parametrize(("first", "doubt"), [(0, "1, which was superseded"), (2, "was voided")])
def test_a_past_version_is_not_brought_back_with_the_rest(
    librarian, spending, first, doubt, fields
):
    for n in (1, 2):
        workspace.document("spending", policy(n), groups=["hr"])
    expect(200, librarian.post("/documents/spending/versions/3/void", {"reason": "Wrong."}))
    path = stage(librarian, "spending.md", policy(first), **fields)
    assert doubt in proposed(librarian, path, "doubt")[0]
    publish_all(librarian)
    assert len(library()) == 3
    assert expect(200, publish(librarian, path))["published"]["version"] == 4


@pytest.mark.parametrize(
    ("one", "other", "first", "doubt"),
    [
        (("", "Leave"), ("", "Leave"), 50, "little of the wording"),
        (("uk", "Leave"), ("us", "Leave"), 1, "folder"),
        (("", "Leave (UK)"), ("", "Leave (US)"), 1, "brackets"),
        (("", "Leave"), ("", "Leave [Directors]"), 1, "brackets"),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_sisters_of_one_name_are_not_merged(librarian, one, other, first, doubt, together):
    stage(librarian, "leave.md", policy(title=one[1]), folder=one[0])
    if not together:
        publish_all(librarian)
    path = stage(librarian, "leave.md", policy(first, first + 20, other[1]), folder=other[0])
    assert doubt in proposed(librarian, path, "doubt")[0]
    publish_all(librarian)
    assert len(library()) == 1


def test_sisters_are_not_merged_through_a_file_that_is_like_both(librarian):
    for n, folder in enumerate(["uk", "", "us"]):
        stage(librarian, f"leave-v{n}.md", policy(n), folder=folder)
    publish_all(librarian)
    assert library() == [("leave", "leave-v0.md"), ("leave", "leave-v1.md")]


def test_dated_files_of_one_folder_need_share_no_wording(librarian):
    for n in (1, 2):
        content = policy(n * 50, n * 50 + 20, f"Leave (v{n})")
        stage(librarian, f"202{n}-01-01.md", content, folder="leave")
    publish_all(librarian)
    assert library() == [("leave", "2021-01-01.md"), ("leave", "2022-01-01.md")]


def test_a_bare_year_orders_files_and_keeps_an_older_one_out(librarian):
    stage(librarian, "a-2026.md", policy())
    stage(librarian, "b-2025.md", policy(1))
    publish_all(librarian)
    path = stage(librarian, "a-2019.md", policy(2))
    assert "older than version 2" in proposed(librarian, path, "doubt")[0]
    publish_all(librarian)
    assert library() == [("b", "b-2025.md"), ("b", "a-2026.md")]


def test_a_bare_year_is_compared_with_the_date_of_the_version_in_force(librarian, spending):
    path = stage(librarian, "spending-2019.md", policy(1))
    assert "older than version 1" in proposed(librarian, path, "doubt")[0]


def test_adding_the_same_file_repairs_a_damaged_original(librarian, spending):
    originals.file_of(spending.sha256).write(b"Damaged.")
    assert proposed(librarian, stage(librarian, "a.md", policy())) == ("duplicate", "spending")
    assert librarian.get("/documents/spending/versions/1/original").getvalue() == policy().encode()


def test_the_page_makes_no_more_queries_for_more_versions(librarian, spending):
    counts = []
    for numbers in ([1], [2, 3, 4]):
        for n in numbers:
            stage(librarian, f"{n}.md", policy(n))
        with CaptureQueriesContext(connection) as queries:
            librarian.pages.get("/library/add/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


# Publishing


def test_a_new_document_needs_groups_of_the_uploaders_own(librarian, salaries):
    path = stage(librarian, "a.md", policy())
    expect(422, publish(librarian, path, groups=[]))
    expect(422, publish(librarian, path, groups=["board"]))
    assert len(library()) == 1


def test_publishing_twice_makes_one_version(librarian):
    path = stage(librarian, "a.md", policy())
    body = {"seen": proposed(librarian, path, "seen")[0], "groups": ["hr"]}
    first, again = (expect(200, librarian.post(f"{path}/publish", body)) for _ in range(2))
    assert first == again and len(library()) == 1
    expect(409, librarian.api.delete(f"/api/v1{path}"))


def test_a_proposal_that_has_changed_is_not_carried_out(librarian):
    path = stage(librarian, "spending.md", policy(1))
    (seen,) = proposed(librarian, path, "seen")
    workspace.document("spending", policy(), groups=["hr"])
    expect(409, librarian.post(f"{path}/publish", {"seen": seen, "groups": ["hr"]}))
    assert len(library()) == 1


def test_a_file_meant_for_some_groups_does_not_join_a_document_open_to_others(librarian):
    workspace.document("spending", policy())
    path = stage(librarian, "spending.md", policy(1))
    assert proposed(librarian, path, "open_to", "doubt") == (["everyone"], None)
    assert "You chose hr, but a version of Spending is open to" in publish_all(librarian).text
    publish_all(librarian, groups=[])
    assert "open to everyone" in expect(409, publish(librarian, path))["detail"]
    assert len(library()) == 1
    expect(200, publish(librarian, path, groups=[]))


@pytest.mark.parametrize("is_racing", [False, True])
@pytest.mark.parametrize("change", ["version", "groups"])
def test_a_document_that_has_changed_since_the_preview_takes_no_version(
    librarian, spending, monkeypatch, change, is_racing
):
    path, previews = stage(librarian, "spending.md", policy(1)), publishing.previews
    (seen,) = proposed(librarian, path, "seen")

    def change_meanwhile(actor):
        before = previews(actor)
        if change == "version":
            workspace.document("spending", policy(2), groups=["hr"])
        else:
            Document.objects.update(readership=readership_of(["everyone"]))
        return before if is_racing else previews(actor)

    monkeypatch.setattr(publishing, "previews", change_meanwhile)
    assert "has changed" in expect(409, librarian.post(f"{path}/publish", {"seen": seen}))["detail"]


def test_a_doubt_that_was_not_shown_stops_a_file(librarian, spending):
    path = stage(librarian, "spending.md", policy(1))
    (seen,) = proposed(librarian, path, "seen")
    Document.objects.update(title="Spending (UK)")
    expect(409, librarian.post(f"{path}/publish", {"seen": seen}))


def test_several_versions_of_a_library_document_are_published_together(librarian, spending):
    for n in (3, 4):
        stage(librarian, f"spending 202{n}-01-01.md", policy(n))
    assert "Published 2 files" in publish_all(librarian).text


def test_one_refusal_stops_no_other_file(librarian, salaries):
    stage(librarian, "salaries.md", "Ours.")
    stage(librarian, "z.md", policy())
    assert "The key salaries cannot be used" in publish_all(librarian).text
    assert library()[1:] == [("z", "z.md")]


# Access


def test_a_staged_file_is_its_uploaders_alone(librarian):
    path = stage(librarian, "zebra.md", policy())
    other = workspace.person("other", "lead", "admin", groups=["hr"])
    file_id, (seen,) = path.split("/")[-1], proposed(librarian, path, "seen")
    for response in (
        other.get(path),
        other.api.delete(f"/api/v1{path}"),
        other.post(f"{path}/publish", {"seen": seen, "groups": ["hr"]}),
        choose(other, path, "new", "x"),
        other.pages.post(f"/library/add/files/{file_id}/discard/"),
        other.pages.post(f"/library/add/files/{file_id}/choice/", {"kind": "new", "key": "x"}),
    ):
        assert response.status_code == 404
    other.pages.post("/library/add/publish/", {"file": f"{file_id} {seen}", "groups": "hr"})
    other.pages.post("/library/add/discard/")
    assert proposed(other, stage(other, "mine.md", policy())) == ("new", "mine")
    assert "zebra" not in other.pages.get("/library/add/").text + other.get("/uploads").text
    assert (preview(librarian, path)["status"], library()) == ("ready", [])


def test_a_hidden_document_changes_no_proposal(librarian):
    def shown():
        paths = [stage(librarian, f"zebra-v{n}.md", policy(n)) for n in (0, 1)]
        proposals = [preview(librarian, path)["proposal"] | {"after": None} for path in paths]
        refusal = expect(404, choose(librarian, paths[0], "version", "secret"))
        librarian.pages.post("/library/add/discard/")
        return proposals, refusal, librarian.pages.get("/library/add/documents/").text

    before = shown()
    for key in ("zebra", "secret"):
        workspace.document(key, policy(), groups=["board"])
    assert shown() == before
    assert librarian.pages.get("/library/add/?document=secret").status_code == 404
    expect(404, send(librarian, "a.md", "x", document="secret"))


def test_a_document_is_no_longer_named_once_access_to_it_is_lost(librarian, spending):
    expect(200, publish(librarian, stage(librarian, "a.md", policy(1))))
    path = stage(librarian, "b.md", policy(2, title=""))
    assert proposed(librarian, path) == ("version", "spending")
    librarian.actor.groups.remove("hr")
    shown = librarian.pages.get("/library/add/").text + librarian.get("/uploads").text
    assert "spending" not in shown.lower()


def test_only_a_librarian_stages_files(reviewer, helpdesk):
    for caller in (reviewer, helpdesk):
        expect(403, send(caller, "a.md", "x"))
        expect(403, caller.get("/uploads"))
    for page in ("", "documents/"):
        assert reviewer.pages.get(f"/library/add/{page}").status_code == 403
    for page in ("files/", "publish/", "discard/"):
        assert reviewer.pages.post(f"/library/add/{page}").status_code == 403


# Real documents


def test_real_revisions_are_one_document_and_sister_policies_are_not(librarian, corpus):
    names = ["github-terms-of-service", "github-corporate-terms", "tts-leave", "tts-benefits"]
    paths = {
        stage(librarian, file.name, file.read_bytes()): name
        for name in names
        for file in (corpus / "policies" / name).iterdir()
    }
    for name in ("fips201-agreement", "fpki-common-policy-current"):
        for n, file in enumerate((corpus / "files").glob(f"{name}*")):
            paths[stage(librarian, f"{len(name)}{n}{file.suffix}", file.read_bytes())] = name
    sources = defaultdict(set)
    for path, name in paths.items():
        sources[proposed(librarian, path, "key")].add(name)
    assert sorted(map(list, sources.values())) == [[name] for name in sorted(set(paths.values()))]


def test_the_page_counts_files_that_failed_or_need_a_look_and_puts_failures_first(librarian):
    for name, content in [("a.md", "One."), ("b.md", "Two."), ("z.pdf", "no")]:
        stage(librarian, name, content)
    StagedFile.objects.filter(filename="b.md").update(pages_without_text=[2])
    page = librarian.pages.get("/library/add/")
    assert "1 could not be read" in page.text and "1 to check" in page.text
    assert page.context["waiting"][0].file.filename == "z.pdf"


def test_versions_named_by_month_are_published_in_the_order_of_the_year(librarian):
    names = ["Spending March 2024.md", "Spending June 2024.md", "Spending 2024-10.md"]
    for at, name in enumerate(names):
        stage(librarian, name, policy(at, 20 + at))
    publish_all(librarian)
    assert library() == [("spending", name) for name in names]
    outbox.run_due()
    late = stage(librarian, "Spending May 2024.md", policy(3, 23))
    assert "it is older than version 3" in proposed(librarian, late, "doubt")[0]


def test_a_doubt_is_not_blamed_on_a_file_that_is_itself_in_doubt(librarian):
    workspace.document("leave", policy(title="Leave (HR)"), groups=["hr"], effective="2020-01-01")
    stage(librarian, "2017-01-01.md", policy(1, 21, "Leave"))
    renamed = stage(librarian, "2024-01-01.md", policy(0, 21, "Leave and time (HR)"))
    assert "its title is not" in proposed(librarian, renamed, "doubt")[0]


def test_a_guessed_encoding_is_pointed_out(librarian):
    text = "The café’s rule applies in Zürich."
    assert "alphabet was guessed" in str(
        preview(librarian, stage(librarian, "a.txt", text.encode("cp1252")))
    )
    assert "alphabet was guessed" not in str(preview(librarian, stage(librarian, "b.txt", text)))


def test_the_documents_that_need_a_look_are_listed_first(librarian):
    stage(librarian, "2019-01-01.md", policy(100, 120, "Aims"), folder="aims")
    stage(librarian, "2020-01-01.md", policy(), folder="spending")
    stage(librarian, "2021-01-01.md", policy(50, 70, "Outlay"), folder="spending")
    listed = librarian.pages.get("/library/add/").context["waiting"]
    assert [each.file.effective_from.year for each in listed] == [2020, 2021, 2019]
    assert "the same folder as 2020-01-01.md" in listed[1].proposal.doubt
