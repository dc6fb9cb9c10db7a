import pytest
from django.conf import settings
from playwright.sync_api import expect

from reviewer.jobs import outbox
from reviewer.library.models import StagedFile
from spans.extraction import MAX_BYTES
from spans.models import Document, Version
from tests.workspace import TRAVEL

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, n] of files) dataTransfer.items.add(new File([new Uint8Array(n)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""


@pytest.fixture
def page(window, live_server, lead):
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": lead.pages.cookies[name].value, "url": live_server.url}
    window.add_cookies([cookie])
    page = window.new_page()
    page.goto("/library/add/")
    return page


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def read_all(page, count):
    expect(page.locator(".staged")).to_have_count(count)
    outbox.run_due()
    expect(page.locator("[data-reading]")).to_have_count(0)


def test_files_chosen_by_keyboard_survive_a_reload_and_are_published_together(page):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose files").press("Enter")
    revised = TRAVEL.replace("$500", "$400")
    chooser.value.set_files(
        [file("b 2024-01-01.md", revised), file("a 2020-01-01.md", TRAVEL), file("c.pdf", "no")]
    )
    read_all(page, 3)
    page.reload()
    expect(page.get_by_role("article", name="b 2024")).to_contain_text("New version of Travel")
    expect(page.get_by_role("article", name="c.pdf")).to_contain_text("Could not be read")
    page.get_by_role("button", name="Publish the 2 ready").click()
    expect(page.locator("#problem")).to_contain_text("Choose who may read")
    page.get_by_label("compliance").check()
    page.get_by_role("button", name="Publish the 2 ready").click()
    expect(page.locator("#announcer")).to_have_text("Published 2 files.")
    assert (Document.objects.get().group_names, Version.objects.count()) == (["compliance"], 2)
    expect(page.get_by_label("compliance")).not_to_be_checked()
    page.get_by_role("button", name="Discard", exact=True).click()
    expect(page.locator(".staged")).to_have_count(0)


def test_a_version_for_other_groups_is_held_back_from_publish_all(travel, page):
    page.set_input_files("#files", [file("a.md", f"{TRAVEL} More."), file("b.md", "Other.")])
    read_all(page, 2)
    row = page.get_by_role("article", name="a.md")
    expect(row).to_contain_text("Open toeveryone")
    page.get_by_role("checkbox", name="compliance").check()
    page.get_by_role("button", name="Publish all").click()
    expect(row).to_contain_text("You chose compliance, but")
    expect(page.locator("#publish-all")).to_have_count(0)
    assert travel.document.versions.count() == 1


def test_files_that_cannot_be_taken_are_refused_before_they_are_sent(page):
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    page.evaluate(DROP, [["a.png", 1], ["b.doc", 1], ["c.md", 0], ["d.pdf", MAX_BYTES + 1]])
    page.evaluate(DROP, [["e.ZIP", 1], ["f.xlsx", 1]])
    causes = ["type of file", "old Word format", "empty", "limit of 100 MB", "Unpack", "Import"]
    expect(page.locator("#sending .failed")).to_contain_text(causes)
    assert not any("/library/" in url for url in sent)


def test_a_lost_connection_loses_one_file_which_can_be_sent_again(page):
    page.route("**/library/add/files/", lambda route: route.abort(), times=1)
    page.set_input_files("#files", [file("a.md", "One."), file("b.md", "Two.")])
    expect(page.locator("#sending .failed")).to_contain_text("The connection was lost")
    expect(page.locator(".staged")).to_have_count(1)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".staged")).to_have_count(2)
    expect(page.locator("#sending li")).to_have_count(0)


def test_typing_survives_another_files_arrival_and_a_refusal(travel, page):
    page.set_input_files("#files", [file("a.md", f"{TRAVEL} More.")])
    read_all(page, 1)
    row = page.get_by_role("article", name="a.md")
    row.get_by_role("button", name="Date and details").click()
    row.get_by_label("A new document").check()
    row.get_by_label("Title").fill("Ours")
    page.set_input_files("#files", [file("b.md", "Other.")])
    read_all(page, 2)
    expect(row.get_by_label("Title")).to_be_focused()
    row.get_by_role("button", name="Apply").click()
    expect(row.get_by_role("alert")).to_contain_text("The key travel is taken")
    row.get_by_label("key").fill("ours")
    row.get_by_role("button", name="Apply").click()
    expect(row).to_contain_text("New document Ours")
    expect(row.get_by_role("button", name="Date and details")).to_be_focused()
    assert StagedFile.objects.get(filename="a.md").chosen_key == "ours"


def test_a_typed_date_is_applied_or_cancelled_before_publishing(travel, page):
    page.set_input_files("#files", [file("a.md", f"{TRAVEL} More.")])
    read_all(page, 1)
    publish, date = page.get_by_role("button", name="Publish"), page.get_by_label("In force from")
    page.get_by_role("button", name="Date and details").click()
    date.fill("2099-03-01")
    expect(publish).to_have_count(0)
    expect(page.get_by_text("first apply or cancel")).to_be_visible()
    with page.expect_event("dialog") as leaving:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Library").first.click(no_wait_after=True)
    assert leaving.value.type == "beforeunload"
    page.get_by_role("button", name="Cancel").click()
    expect(publish).to_have_count(2)
    page.get_by_role("button", name="Date and details").click()
    expect(date).to_have_value("")
    date.fill("2099-03-01")
    date.press("Enter")
    expect(publish).to_have_count(2)
    assert StagedFile.objects.get().effective_from.year == 2099


def test_a_chosen_folder_comes_without_its_litter_and_a_doubt_takes_one_click(
    travel, page, tmp_path
):
    for name in ("travel/2024-01-01.MD", "~$a.docx", "._a.pdf", "Thumbs.db", "__MACOSX/a.md"):
        (path := tmp_path / "policies" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Quite other words.")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(tmp_path / "policies")
    read_all(page, 1)
    expect(page.locator("#sending li")).to_have_count(0)
    expect(page.locator(".staged")).to_contain_text("Perhaps a version of")
    page.get_by_role("button", name="It is a separate document").click()
    expect(page.locator(".staged")).to_contain_text("New document travel-2")
    assert StagedFile.objects.get().effective_from.year == 2024
