"""What the ledger says each event is about."""

from reviewer.ledger.models import Event
from tests import workspace
from tests.workspace import expect

OF_EVALUATION = {"snapshot.frozen", "run.started", "run.judged", "result.settled"}


def subjects(member):
    found, query = [], {}
    while True:
        page = expect(200, member.get("/ledger", **query))
        found += [(event["action"], event["subject"]) for event in page["results"]]
        if not (cursor := page["next_cursor"]):
            return found
        query = {"cursor": cursor}


def test_each_event_is_named_to_its_group_and_links_only_where_one_may_go(history, lead, stranger):
    auditor = workspace.person("auditor", "auditor")
    for member in (lead, auditor):
        found = [each for each in subjects(member) if each[0] != "settings.changed"]
        assert len(found) == Event.objects.exclude(action="settings.changed").count()
        assert [action for action, subject in found if not (subject and subject["name"])] == []
        assert {x for x, subject in found if not subject["path"]} == (
            OF_EVALUATION if member is auditor else set()
        )
        for path in {subject["path"] for x, subject in found if x in OF_EVALUATION} - {None}:
            assert member.pages.get(path).status_code == 200
    known = {action for action, subject in subjects(stranger) if subject}
    assert not known & {*OF_EVALUATION, "case.tagged", "answer.purged"}
