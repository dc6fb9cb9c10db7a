"""Who may use each page and API operation, as the docs state it.

Everyone else must be refused. `{names}` are those of the world, where "own" is the caller's.
Each body is valid, so that a complaint about it cannot stand in for a check of permission.
"""

from reviewer.accounts.models import Role
from tests.approval.pages import PASSWORD, sign_in_again
from tests.faults.access.calls import API, Call
from tests.workspace import claim, quoting

PEOPLE = set(Role.values)
ASSISTANT = {"assistant"}
ANY_TOKEN = PEOPLE | ASSISTANT
ANYONE = ANY_TOKEN | {"nobody"}
FIRST_ACCOUNT = {"admin+lead"}
NO_ONE = set()
LEAD = {"lead"}
ADMIN = {"admin"}
REVIEWER = {"reviewer", "lead"}
LIBRARIAN = {"librarian", "lead"}
AUDITOR = {"auditor", "lead"}
ASKER = {"reader", "reviewer", "lead"}
AUDIENCE = {"reviewer", "auditor", "lead"}

FILE = ("new.md", b"Each director receives a bonus of it.")
SHEET = ("new.csv", b"Question,Answer\nWhy?,It is so.\n")
CITING = [claim("So.", {"span": "{span}"}, quoting("receives a bonus", "pay"))]
ANSWER = {"question": "Why?", "claims": CITING}
VENDORS_REPLY = {
    "output": [{"type": "message", "content": [{"type": "output_text", "text": "It is so."}]}]
}
TERMS = {"reviewers": "compliance", "groups": ["hr"], "mode": "enforce", "risk": "standard"}
TERMS_FORM = TERMS | {"sample_percent": 5, "declines": "rarely"}


def call(line, who, /, first=None, refusal=403, **body):
    method, path = line.split()
    return Call(method, path.replace("/api", API, 1), who, body, first, refusal)


# fmt: off
TABLE = [
    call("GET    /", PEOPLE),
    call("GET    /healthz", ANYONE),
    call("GET    /api/openapi.json", ANYONE),
    call("GET    /api/", NO_ONE),
    call("GET    /start/", FIRST_ACCOUNT),
    call("POST   /start/", FIRST_ACCOUNT, name="new"),
    call("POST   /start/dismiss/", FIRST_ACCOUNT),

    # Reading the library
    call("GET    /library/", PEOPLE),
    call("GET    /library/?q=bonus", PEOPLE),
    call("GET    /library/pay/", PEOPLE),
    call("GET    /library/pay/history/", PEOPLE),
    call("GET    /library/pay/versions/1/?start=70&end=140", PEOPLE),
    call("GET    /library/pay/versions/1/fate/?start=110&end=140", PEOPLE),
    call("GET    /library/pay/versions/2/find/?q=bonus", PEOPLE),
    call("GET    /library/pay/versions/2/set-aside/", PEOPLE),
    call("GET    /library/pay/versions/2/original/", PEOPLE),
    call("GET    /library/pay/versions/2/changes/", PEOPLE),
    call("GET    /library/pay/versions/2/changes/?show=claims&of=withdrawal", PEOPLE),
    call("GET    /library/travel/versions/1/changes/?show=claims&of=withdrawal", PEOPLE),
    call("GET    /library/slip/versions/1/printed/?end=10", PEOPLE),
    call("GET    /library/slip/versions/1/pages/1.jpg", PEOPLE),
    call("GET    /api/search?q=bonus", ANY_TOKEN),
    call("GET    /api/search?q=bonus&document=pay", ANY_TOKEN),
    call("GET    /api/documents", ANY_TOKEN),
    call("GET    /api/documents/pay", ANY_TOKEN),
    call("GET    /api/documents/pay/versions/2", ANY_TOKEN),
    call("GET    /api/documents/pay/versions/2/original", ANY_TOKEN),
    call("GET    /api/documents/pay/versions/2/set-aside", ANY_TOKEN),
    call("GET    /api/documents/pay/versions/2/impact", ANY_TOKEN),
    call("GET    /api/documents/travel/versions/1/impact?show=claims&of=withdrawal", ANY_TOKEN),
    call("GET    /api/documents/slip/versions/1/boxes?end=10", ANY_TOKEN),
    call("GET    /api/documents/slip/versions/1/pages/1", ANY_TOKEN),

    # Managing documents
    call("GET    /library/pay/manage/", LIBRARIAN),
    call("POST   /library/pay/title/", LIBRARIAN, title="Wages"),
    call("POST   /library/pay/review-by/", LIBRARIAN, day="2099-01-01"),
    call("POST   /library/pay/withdraw/", LIBRARIAN),
    call("POST   /library/slip/reinstate/", LIBRARIAN),
    call("POST   /library/pay/groups/", LIBRARIAN, groups="everyone"),
    call("POST   /library/pay/versions/2/void/", LIBRARIAN, reason="A slip."),
    call("GET    /library/add/", LIBRARIAN),
    call("GET    /library/add/?document=pay", LIBRARIAN),
    call("GET    /library/add/documents/?key=pay", LIBRARIAN),
    call("POST   /library/add/files/", LIBRARIAN, file=FILE, document="pay"),
    call("GET    /library/add/files/{staged}/changes/", LIBRARIAN),
    call("POST   /library/add/files/{staged}/choice/", LIBRARIAN, kind="version", key="pay"),
    call("POST   /library/add/files/{staged}/discard/", LIBRARIAN),
    call("POST   /library/add/publish/", LIBRARIAN, file="{staged} {staged_seen}"),
    call("POST   /library/add/discard/", LIBRARIAN),
    call("POST   /api/documents", LIBRARIAN, file=FILE, key="pay"),
    call("PATCH  /api/documents/pay", LIBRARIAN, withdrawn=True),
    call("PUT    /api/documents/pay/groups", LIBRARIAN, groups=["everyone"]),
    call("POST   /api/documents/pay/versions/2/void", LIBRARIAN, reason="A slip."),
    call("GET    /api/uploads", LIBRARIAN),
    call("POST   /api/uploads", LIBRARIAN, file=FILE, document="pay"),
    call("GET    /api/uploads/{staged}", LIBRARIAN),
    call("DELETE /api/uploads/{staged}", LIBRARIAN),
    call("GET    /api/uploads/{staged}/impact", LIBRARIAN),
    call("POST   /api/uploads/{staged}/choice", LIBRARIAN, kind="version", key="pay"),
    call("POST   /api/uploads/{staged}/publish", LIBRARIAN, seen="{staged_seen}"),

    # Sending answers, and asking
    call("POST   /api/answers", ASSISTANT, **ANSWER),
    call("POST   /api/answers/check", ASSISTANT, **ANSWER),
    call("POST   /api/answers/batch", ASSISTANT, answers=[ANSWER]),
    call("POST   /api/answers/import/openai", ASSISTANT, question="Why?", response=VENDORS_REPLY),
    call("POST   /api/ask", ASSISTANT, question="A director's bonus?"),
    call("GET    /ask/", ASKER),
    call("POST   /ask/", ASKER, question="A director's bonus?", assistant="{assistant}"),
    call("POST   /ask/open/", LEAD, name="Library", risk="standard", reviewers="compliance"),
    call("GET    /api/ask/assistants", ASKER),
    call("POST   /api/ask/assistants/{assistant}", ASKER, question="A director's bonus?"),

    # Importing a file of answers
    call("GET    /import/", LEAD),
    call("POST   /import/", LEAD, file=SHEET, assistant="{assistant}"),
    call("GET    /import/{import}/", LEAD),
    call("POST   /import/{import}/", LEAD, start="", shown_heading_row="1"),
    call("GET    /import/{imported}/", LEAD),
    call("GET    /import/{imported}/report.csv", LEAD),
    call("POST   /import/{import}/discard/", LEAD),
    call("GET    /api/imports", LEAD),
    call("POST   /api/imports", LEAD, file=SHEET, assistant="payroll"),
    call("GET    /api/imports/{import}", LEAD),
    call("DELETE /api/imports/{import}", LEAD),
    call("POST   /api/imports/{import}/preview", LEAD),
    call("POST   /api/imports/{import}/start", LEAD),
    call("GET    /api/imports/{imported}/rows", LEAD),
    call("GET    /api/imports/{imported}/report", LEAD),

    # Reading answers. The caller asked `asked` and `drafted`.
    call("GET    /answers/", AUDIENCE),
    call("GET    /answers/?q=bonus&document=pay", AUDIENCE),
    call("GET    /answers/{waiting}/", AUDIENCE),
    call("GET    /answers/mine/", AUDIENCE | ASKER),
    call("GET    /answers/{asked}/read/", AUDIENCE | ASKER),
    call("GET    /answers/{signed}/read/", AUDIENCE),
    call("GET    /answers/{drafted}/offered/", AUDIENCE | ASKER),
    call("GET    /api/answers", AUDIENCE | ASSISTANT),
    call("GET    /api/answers?q=bonus&document=pay", AUDIENCE | ASSISTANT),
    call("GET    /api/answers/{asked}", AUDIENCE | ASSISTANT),
    call("GET    /api/answers/mine", AUDIENCE | ASKER),
    call("GET    /api/answers/{asked}/reading", AUDIENCE | ASKER),
    call("GET    /api/answers/{signed}/reading", AUDIENCE),
    call("GET    /api/answers/{drafted}/offered", AUDIENCE | ASKER | ASSISTANT),
    call("GET    /api/answers/{stranded}/assignment", AUDIENCE),
    call("GET    /api/claims/{claim_of_rejected}/decisions", AUDIENCE),

    # Reviewing
    call("GET    /queue/", REVIEWER),
    call("GET    /queue/?lane=changed&document=pay", REVIEWER),
    call("GET    /queue/?show=escalations", LEAD),
    call("GET    /queue/?show=assigned", LEAD),
    call("GET    /queue/?show=sign_off", LEAD),
    call("GET    /queue/count/", REVIEWER),
    call("GET    /review/", REVIEWER),
    call("GET    /review/?lane=changed&document=pay", REVIEWER),
    call("GET    /review/claims/{claim}/", REVIEWER),
    call("GET    /review/claims/{claim}/options/?q=bonus", REVIEWER),
    call("GET    /review/claims/{claim}/options/?version={version}", REVIEWER),
    call("GET    /review/claims/{claim}/evidence/?evidence={span}", REVIEWER),
    call("POST   /review/claims/{claim}/decide/", REVIEWER, verdict="accept", seen="{seen}"),
    call("POST   /review/claims/{claim}/renew/", REVIEWER),
    call("POST   /review/claims/{claim}/skip/", REVIEWER),
    call("POST   /review/claims/{claim_of_skipped}/unskip/", REVIEWER),
    call("POST   /review/unskip/", REVIEWER),
    call("POST   /review/decisions/{own_decision}/undo/", REVIEWER),
    call("POST   /review/decisions/{colleagues_decision}/undo/", LEAD),
    call("POST   /answers/decisions/{own_decision}/undo/", REVIEWER),
    call("POST   /answers/decisions/{colleagues_decision}/undo/", LEAD),
    call("GET    /answers/{rejected}/correct/", REVIEWER),
    call("POST   /answers/{rejected}/correct/", REVIEWER, layout="{layout}", text="So.", issue=""),
    call("GET    /api/queue", REVIEWER),
    call("POST   /api/queue/next", REVIEWER),
    call("POST   /api/claims/{claim}/lease", REVIEWER),
    call("POST   /api/claims/{claim}/skip", REVIEWER),
    call("POST   /api/claims/{claim}/decisions", REVIEWER,
         verdict="accept", seen="{seen}", citations=[{"span": "{span}"}]),
    call("POST   /api/decisions/{own_decision}/undo", REVIEWER),
    call("POST   /api/decisions/{colleagues_decision}/undo", LEAD),
    call("GET    /api/answers/{rejected}/correction", REVIEWER),
    call("POST   /api/answers/{rejected}/correction", REVIEWER, claims=CITING),

    # Running the queue
    call("GET    /review/claims/{escalated_claim}/", LEAD, refusal=409),
    call("GET    /answers/{unsigned}/sign/", LEAD),
    call("POST   /answers/{unsigned}/sign/", LEAD, shown="{shown}", first=sign_in_again),
    call("POST   /answers/{waiting}/assign/", LEAD, assignee="bo"),
    call("POST   /answers/{waiting}/raise-risk/", LEAD, risk="high", reason="It pays."),
    call("POST   /answers/{waiting}/retire/", LEAD, reason="Unused."),
    call("POST   /queue/return-stranded/", LEAD),
    call("POST   /library/pay/versions/2/changes/retire/", LEAD, answers="{paused}", expected=1),
    call("POST   /api/claims/{escalated_claim}/lease", LEAD, refusal=409),
    call("POST   /api/answers/{waiting}/assignment", LEAD, assignee="bo"),
    call("POST   /api/answers/{waiting}/risk", LEAD, risk="high", reason="It pays."),
    call("POST   /api/answers/{waiting}/retire", LEAD, reason="Unused."),
    call("POST   /api/queue/return-stranded", LEAD),
    call("POST   /api/documents/pay/versions/2/impact/retire", LEAD, all_paused=True),

    # Insights and the evaluation set
    call("GET    /insights/", LEAD),
    call("GET    /insights/checker/?show=false_alarms", LEAD),
    call("GET    /cases/", LEAD),
    call("GET    /cases/export/", LEAD),
    call("GET    /cases/stale/", LEAD),
    call("GET    /cases/stale/count/", LEAD),
    call("GET    /cases/{case}/", LEAD),
    call("POST   /cases/{case}/", LEAD, seen="{case_seen}", correction="It is less."),
    call("GET    /api/telemetry", LEAD),
    call("GET    /api/telemetry/checker", LEAD),
    call("GET    /api/cases/export", LEAD),
    call("GET    /api/cases/stale", LEAD),
    call("GET    /api/cases/{case}", LEAD),
    call("POST   /api/cases/{case}/amendments", LEAD, seen="{case_seen}", correction="It is less."),

    # Assistants
    call("GET    /assistants/", LEAD),
    call("POST   /assistants/", LEAD, name="new", **TERMS_FORM),
    call("GET    /assistants/{assistant}/", LEAD),
    call("POST   /assistants/{assistant}/", LEAD, terms="", **TERMS_FORM),
    call("POST   /assistants/{assistant}/", LEAD, token_name="new"),
    call("GET    /api/assistants", LEAD),
    call("POST   /api/assistants", LEAD, name="new", **TERMS),
    call("PATCH  /api/assistants/{assistant}", LEAD, risk="low"),
    call("GET    /api/assistants/{assistant}/tokens", LEAD),
    call("POST   /api/assistants/{assistant}/tokens", LEAD, name="new"),
    call("DELETE /api/assistants/{assistant}/tokens/{assistants_token}", LEAD),

    # Auditing
    call("GET    /audit/", AUDITOR),
    call("GET    /audit/?id={retired}", AUDITOR),
    call("GET    /audit/?actor=Claimdesk", AUDITOR),
    call("POST   /audit/", AUDITOR),
    call("GET    /audit/verification/", AUDITOR),
    call("GET    /audit/releasable/", AUDITOR),
    call("GET    /audit/answers/{retired}/", AUDITOR),
    call("GET    /audit/answers/{signed}/evidence/", AUDITOR),
    call("GET    /api/ledger", AUDITOR),
    call("GET    /api/ledger?id={retired}", AUDITOR),
    call("GET    /api/ledger?actor=Claimdesk", AUDITOR),
    call("POST   /api/ledger/verifications", AUDITOR),
    call("GET    /api/ledger/verifications/latest", AUDITOR),
    call("GET    /api/ledger/verifications/{verification}", AUDITOR),
    call("GET    /api/releasable", AUDITOR),
    call("GET    /api/answers/{retired}/timeline", AUDITOR),
    call("GET    /api/answers/{signed}/evidence", AUDITOR),

    # Coming in. There is an admin already, and nobody has been to the provider.
    call("GET    /account/sign-in/", ANYONE),
    call("POST   /account/sign-in/", ANYONE, login="outsider", password=PASSWORD),
    call("GET    /account/sign-out/", ANYONE),
    call("POST   /account/sign-out/", ANYONE),
    call("GET    /account/inactive/", ANYONE),
    call("GET    /account/link/{link_secret}/", ANYONE),
    call("POST   /account/link/{link_secret}/", ANYONE),
    call("GET    /account/welcome/{link_secret}/", NO_ONE),
    call("POST   /account/welcome/{link_secret}/", NO_ONE, name="new", password=PASSWORD),
    call("GET    /account/sso/", ANYONE),
    call("GET    /account/sso/callback/?code=1&state=1", NO_ONE),

    # One's own account
    call("GET    /account/", PEOPLE),
    call("POST   /account/", PEOPLE, token_name="new"),
    call("GET    /account/confirm/", PEOPLE),
    call("POST   /account/confirm/", PEOPLE, password=PASSWORD),
    call("GET    /account/code/", PEOPLE),
    call("POST   /account/code/", PEOPLE, code="000000"),
    call("GET    /account/authenticator/", PEOPLE),
    call("POST   /account/authenticator/", PEOPLE, code="000000"),
    call("GET    /account/authenticator/new/", PEOPLE),
    call("POST   /account/authenticator/new/", PEOPLE, code="000000"),
    call("GET    /account/sso/confirm/", PEOPLE),
    call("GET    /account/sso/connect/", PEOPLE),
    call("GET    /api/me", PEOPLE),
    call("GET    /api/people/{me}/links", PEOPLE),
    call("GET    /api/people/{me}/tokens", PEOPLE),
    call("POST   /api/people/{me}/tokens", PEOPLE, name="new"),
    call("DELETE /api/people/{me}/tokens/{my_token}", PEOPLE),

    # People and groups
    call("GET    /admin/", ADMIN),
    call("GET    /admin/people/", ADMIN),
    call("POST   /admin/people/", ADMIN, name="new", roles="reader"),
    call("GET    /admin/people/{third}/", ADMIN),
    call("POST   /admin/people/{third}/", ADMIN, access="", roles="lead"),
    call("POST   /admin/people/{third}/", ADMIN, new_link=""),
    call("POST   /admin/people/{third}/", ADMIN, token_name="new"),
    call("POST   /admin/people/{me}/", ADMIN, access="", roles=["admin", "lead"]),
    call("POST   /admin/people/{third}/deactivate/", ADMIN),
    call("POST   /admin/people/{leaver}/reactivate/", ADMIN),
    call("POST   /admin/people/{third}/links/{link}/", ADMIN),
    call("POST   /admin/people/{connected}/reset-codes/", ADMIN),
    call("POST   /admin/people/{connected}/disconnect/", ADMIN),
    call("GET    /admin/groups/", ADMIN),
    call("POST   /admin/groups/", ADMIN, name="new"),
    call("GET    /admin/groups/members/?group=hr", ADMIN),
    call("POST   /admin/groups/members/?group=hr", ADMIN, name="third"),
    call("GET    /admin/sign-in/", ADMIN),
    call("POST   /admin/sign-in/", ADMIN, codes="required"),
    call("GET    /api/people", ADMIN),
    call("POST   /api/people", ADMIN, name="new", roles=["reader"]),
    call("GET    /api/people/{third}", ADMIN),
    call("PATCH  /api/people/{third}", ADMIN, active=False),
    call("PATCH  /api/people/{me}", ADMIN, roles=["admin", "lead"]),
    call("DELETE /api/people/{connected}/authenticator", ADMIN),
    call("DELETE /api/people/{connected}/single-sign-on", ADMIN),
    call("GET    /api/people/{third}/links", ADMIN),
    call("POST   /api/people/{third}/links", ADMIN),
    call("POST   /api/people/{me}/links", ADMIN),
    call("DELETE /api/people/{third}/links/{link}", ADMIN),
    call("GET    /api/people/{third}/tokens", ADMIN),
    call("POST   /api/people/{third}/tokens", ADMIN, name="new"),
    call("DELETE /api/people/{third}/tokens/{token}", ADMIN),
    call("DELETE /api/people/{me}/tokens/{token}", NO_ONE),
    call("GET    /api/invitations", ADMIN),
    call("GET    /api/groups", ADMIN),
    call("POST   /api/groups", ADMIN, name="new"),
    call("GET    /api/sign-in-policy", ADMIN),
    call("PUT    /api/sign-in-policy", ADMIN, require_code=True),

    # Webhooks and jobs
    call("GET    /webhooks/", ADMIN),
    call("POST   /webhooks/", ADMIN, url="{receiver}"),
    call("GET    /webhooks/{webhook}/", ADMIN),
    call("POST   /webhooks/{webhook}/", ADMIN, url="{receiver}/new"),
    call("POST   /webhooks/{webhook}/on/", ADMIN),
    call("POST   /webhooks/{webhook}/off/", ADMIN),
    call("POST   /webhooks/{webhook}/secret/", ADMIN),
    call("POST   /webhooks/{webhook}/remove/", ADMIN),
    call("POST   /webhooks/{webhook}/test/", ADMIN),
    call("POST   /webhooks/{webhook}/retry/", ADMIN),
    call("POST   /webhooks/{webhook}/retry/{delivery}/", ADMIN),
    call("GET    /jobs/", ADMIN),
    call("POST   /jobs/{job}/retry/", ADMIN),
    call("GET    /api/webhooks", ADMIN),
    call("POST   /api/webhooks", ADMIN, url="{receiver}"),
    call("GET    /api/webhooks/{webhook}", ADMIN),
    call("PATCH  /api/webhooks/{webhook}", ADMIN, enabled=False),
    call("DELETE /api/webhooks/{webhook}", ADMIN),
    call("POST   /api/webhooks/{webhook}/secret", ADMIN),
    call("POST   /api/webhooks/{webhook}/test", ADMIN),
    call("GET    /api/webhooks/{webhook}/deliveries", ADMIN),
    call("POST   /api/webhooks/{webhook}/retry", ADMIN),
]
# fmt: on
