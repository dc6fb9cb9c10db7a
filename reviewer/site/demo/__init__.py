"""Fills a workspace from the invented files in `sample`, by acting out its last twelve weeks."""

from django.db import transaction
from django.utils.module_loading import import_string

from reviewer.site.demo import history, stories
from reviewer.site.demo.agenda import Agenda
from reviewer.site.demo.company import HELPDESK, PEOPLE, SAMPLE, found_company, revise_documents
from reviewer.telemetry.following import catch_up

__all__ = ["HELPDESK", "PEOPLE", "SAMPLE", "fill_workspace"]


@transaction.atomic
def fill_workspace() -> None:
    """Only in a process that does nothing else meanwhile, since it sets Django's clock back."""
    agenda = Agenda()
    agenda.add(agenda.day(week=-1), found_company)
    history.plan(agenda)
    stories.plan(agenda)
    import_string("evalset.demo.plan")(agenda)
    agenda.play()
    revise_documents()
    catch_up()
