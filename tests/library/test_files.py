"""A version's history, its original, and what was set aside from it."""

from io import BytesIO

from django.utils.html import strip_tags

from reviewer.accounts.actors import OPERATOR
from reviewer.jobs import outbox
from reviewer.library.actions import upload_version
from reviewer.library.links import version_path
from reviewer.library.set_aside import KINDS
from spans import originals
from tests import workspace
from tests.answers.helpers import queries_of, refusal
from tests.workspace import expect

PAGE = b"<nav>Home</nav><script>alert(1)</script><p>Leave is <del>20</del> 25 days.</p>"


def test_the_history_says_who_uploaded_each_version_and_what_became_of_it(librarian, helpdesk):
    workspace.document("travel", "Second.", effective="2025-03-01")
    upload_version(actor=librarian.actor, key="travel", filename="x.txt", file=BytesIO(b"\0" * 9))
    outbox.run_due()
    workspace.document("travel", "Fourth.", effective="2999-01-01")
    expect(200, librarian.post("/documents/travel/versions/3/void", {"reason": "Wrong file."}))

    history = expect(200, librarian.get("/documents/travel"))["history"]
    assert [(v["version"], v["standing"], v["uploaded_by"]) for v in history] == [
        (4, "future", None),
        (3, "void", "librarian"),
        (2, "in_force", None),
        (1, "superseded", None),
    ]
    assert history[3]["in_force_until"].startswith("2025-03-01")
    page = strip_tags(librarian.pages.get("/library/travel/history/").text)
    for words in (
        "by librarian: ",
        "Wrong file.",
        "From the start until 1 Mar 2025",
        "not be read",
    ):
        assert words in page
    assert "Version 1 comes back into force" in page
    assert "librarian" not in helpdesk.get("/documents/travel").text


def test_the_history_takes_no_more_queries_as_it_grows(librarian, travel):
    def add_and_count(text):
        upload_version(actor=librarian.actor, key="travel", filename="x.md", file=BytesIO(text))
        return len(queries_of(lambda: librarian.pages.get("/library/travel/history/")))

    assert [add_and_count(text) for text in (b"One.", b"Two.", b"Three.")] == [7, 7, 7]


def test_the_original_is_an_inert_attachment(reviewer):
    name = 'congé "2026".html'
    upload = upload_version(
        actor=OPERATOR, key="hr/leave", filename=name, file=BytesIO(PAGE), groups=["everyone"]
    )
    for reply in (
        reviewer.pages.get(f"{version_path(upload.version)}original/"),
        reviewer.get("/documents/hr/leave/versions/1/original"),
    ):
        assert reply.getvalue() == PAGE
        assert reply["Content-Disposition"].startswith("attachment; filename*=utf-8''cong%C3%A9")
        assert reply["Content-Type"] == "application/octet-stream"
        assert reply["X-Content-Type-Options"] == "nosniff"
        assert reply["Content-Security-Policy"].startswith("sandbox")


def test_an_altered_original_is_not_handed_out(reviewer):
    digest = workspace.document("altered", "The true words.").sha256
    originals.file_of(digest).write(b"Other words.")
    assert "altered" in refusal(409, reviewer.get("/documents/altered/versions/1/original"))


def test_what_was_set_aside_is_counted_in_plain_words_and_linked(reviewer):
    version = workspace.document("leave", PAGE, suffix=".html")
    page = reviewer.pages.get(f"{version_path(version)}set-aside/")
    left_out = page.context["left_out"]
    assert [kind.name for kind, _ in left_out.counts] == [
        "deleted",
        "navigation",
        "script",
        "markup",
    ]
    assert left_out.kind == KINDS["deleted"]
    assert f"{version_path(version)}?at={left_out.parts[0].at}" in page.text
    script = reviewer.pages.get(f"{version_path(version)}set-aside/", {"kind": "script"}).text
    assert "&lt;script&gt;alert(1)" in script
    assert "25 days" in reviewer.pages.get(version_path(version), {"at": 10**6}).text


def test_what_was_set_aside_comes_in_pages(reviewer):
    workspace.document("edits", "\n\n".join(f"Pay ~~{n}~~ now." for n in range(60)))
    path = "/documents/edits/versions/1/set-aside"
    first = expect(200, reviewer.get(path, kind="deleted"))
    rest = expect(200, reviewer.get(path, kind="deleted", cursor=first["next_cursor"]))
    assert first["counts"]["deleted"] == 60
    assert (len(first["results"]), len(rest["results"]), rest["next_cursor"]) == (50, 10, None)
