"""Run as a script, it fills a new installation and prints what its users need to get in."""

import json
import os

import django


def populate():
    from django.conf import settings

    from reviewer.site.cli import prepare_database
    from tests import workspace
    from tests.faults.crashes import material

    prepare_database()
    workspace.document("travel", workspace.TRAVEL)
    workspace.document("leave", material.leave_policy(0))
    lead = workspace.person("lead", "lead", "admin")
    visitor = workspace.person("visitor", "reviewer").actor
    visitor.set_password(material.PASSWORD)
    visitor.save()
    sessions = {
        name: workspace.person(name, "reviewer").pages.cookies[settings.SESSION_COOKIE_NAME].value
        for name in material.REVIEWERS
    }
    return {"lead": lead.token, "sender": workspace.assistant("helpdesk").token, **sessions}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "reviewer.site.settings"
    django.setup()
    print(json.dumps(populate()))
