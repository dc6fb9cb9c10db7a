"""One of everything that a route can name, nearly all of it restricted to the group `hr`."""

import re
from dataclasses import dataclass, field
from uuid import UUID

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from evalset.runs.asking import run_ask, stop_asking
from evalset.runs.starting import RunIn
from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.accounts.credentials import issue_link
from reviewer.accounts.models import Person, Role
from reviewer.accounts.people import change_person
from reviewer.jobs import outbox
from reviewer.jobs.models import Delivery, Job
from reviewer.library.lifecycle import set_withdrawn
from reviewer.site.webhooks.actions import add_webhook
from reviewer.telemetry.models import Passage
from tests import workspace
from tests.answers.helpers import span_of
from tests.approval.pages import give_password, shown_to, sign
from tests.intake.corrections import issue
from tests.review.screen import Screen
from tests.spans import pdfs
from tests.workspace import FARE_RULE, TRAVEL, Member, Sender, claim, expect, quoting

# Everything confidential holds a word that begins with "zq", and no request sends one.
SECRETS = {
    *("key", "title", "text", "revised", "draft", "filename"),
    *("question", "claim", "unknown", "suggestion", "metadata"),
    *("note", "correction", "amendment", "reason"),
    *("model", "prompt", "assistant", "tag", "exclusion", "snapshot", "label", "reply", "verdict"),
    *("hold", "lifting", "purge"),
}
SECRET = re.compile(f"zq({'|'.join(SECRETS)})")

BONUS = "Each director receives a bonus of zqtext where the profit is above $9."
CAR = "A director may spend $700 a month on a zqtext car."
PENSION = "The pension of a founder is zqtext, and is paid for life."
NEARBY = "Old receipts are zqtext."
PAY = f"# Pay zqtitle\n\n## Bonus\n\n{BONUS}\n\n## Cars\n\n{CAR}\n\n## Other\n\nAsk. ~~zqtext~~\n"
REVISED = PAY.replace("$700 a month", "$600 a zqrevised month")
DRAFT = REVISED.replace("$9", "$8 of zqdraft")

TOLD = {
    "question": "A bonus zqquestion?",
    "unknowns": ["zqunknown"],
    "metadata": {"a": "zqmetadata"},
    "model": "zqmodel",
    "prompt_version": "zqprompt",
}
WHY = {"correction": "It is zqcorrection.", "note": "zqnote"}
INSIDE = ["compliance", "hr"]


def secret(quote=BONUS, document="pay"):
    return claim("It is $5 of zqclaim.", quoting(quote, document))


def on_travel():
    return claim("It is zqclaim.", quoting(FARE_RULE))


@dataclass
class World:
    """The insider and the outsider have every role. Whatever has an owner is the insider's, so
    that when they are left with one role, only the role can be why a route refuses them."""

    insider: Member
    outsider: Member
    payroll: Sender
    helpdesk: Sender
    answers: dict = field(default_factory=dict)
    claims: dict = field(default_factory=dict)
    decisions: dict = field(default_factory=dict)
    others: dict = field(default_factory=dict)
    outsiders_own: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)  # Those that a call may remove, with their bytes.

    @property
    def names(self):
        """What the table's `{placeholders}` stand for."""
        return self.answers | self.claims | self.decisions | self.others

    def restore_files(self):
        """No rollback does this. Says whether any was gone."""
        gone = [path for path in self.files if not path.exists()]
        for path in gone:
            path.write_bytes(self.files[path])
        return bool(gone)

    def submit(self, name, *claims, sender=None, **fields):
        answer = (sender or self.payroll).submit(*claims, **TOLD | fields)
        self.answers[name] = answer["id"]
        self.claims[f"claim_of_{name}"] = answer["claims"][0]["id"]
        return answer


def build(receiver):
    workspace.document("travel", TRAVEL)
    workspace.document("pay", PAY, groups=["hr"])
    slip = pdfs.build(pdfs.lines("A pay slip shows zqtext."))
    workspace.document("slip", bytes(slip.output()), groups=["hr"], suffix=".pdf")
    set_withdrawn(actor=OPERATOR, key="slip", withdrawn=True)
    terms = {"groups": ["hr"], "user_groups": ["hr"], "mode": "observe", "open_to_asking": True}
    world = World(
        insider=workspace.person("insider", *Role, groups=INSIDE),
        outsider=workspace.person("outsider", *Role),
        payroll=workspace.assistant("payroll", **terms),
        helpdesk=workspace.assistant("helpdesk", mode="observe"),
    )
    give_password(world.insider)
    give_password(world.outsider)
    webhook = add_webhook(actor=OPERATOR, url=receiver.url)
    colleagues = [workspace.person(name, "lead", groups=INSIDE) for name in ("ana", "bo", "cy")]

    _revision(world, *colleagues)
    _approval(world, *colleagues)
    _corrections(world, *colleagues)
    _side_doors(world, *colleagues)
    _retention(world)  # Before the files that wait, since a purge discards them.
    _uploads(world)
    _imports(world)
    _review(world, *colleagues)
    _cases_and_snapshots(world, *colleagues)
    _runs(world)
    _administration(world, webhook)
    _insights(world)
    uploaded = [world.others[name] for name in ("staged", "import", "imported")]
    for name in (*uploaded, world.outsiders_own["staged"]):
        world.files |= {x: x.read_bytes() for x in settings.DATA.rglob(f"{UUID(name)}*")}
    return world


def _revision(world, ana, *_):
    """A stale claim, a stale case and an amended one."""
    accepted, *rejected = world.submit("stale", *[secret(CAR)] * 3)["claims"]
    ana.decide(accepted)
    case, amended = (ana.reject(each, **WHY)["id"] for each in rejected)
    ana.decide(world.submit("paused", secret(CAR))["claims"][0])
    world.others["version"] = workspace.document("pay", REVISED, groups=["hr"]).id

    def seen(case):
        return expect(200, world.insider.get(f"/cases/{case}"))["seen"]

    amendment = {"seen": seen(amended), "correction": "It is zqamendment."}
    expect(201, world.insider.post(f"/cases/{amended}/amendments", amendment))
    world.decisions |= {"case": case, "amended_case": amended}
    world.others |= {"case_seen": seen(case), "span": span_of(world.insider, "bonus")["span"]}


def _approval(world, ana, bo, cy):
    signed, unsigned = (world.submit(x, secret(), risk="high") for x in ("signed", "unsigned"))
    for reviewer in (ana, bo):
        reviewer.decide(signed["claims"][0])
        reviewer.decide(unsigned["claims"][0])
    sign(cy, signed)
    world.others["shown"] = shown_to(world.insider, unsigned)

    asked = world.submit("asked", secret(), requester={"id": "insider", "groups": ["hr"]})
    world.decisions["colleagues_decision"] = ana.decide(asked["claims"][0])["id"]
    hints = workspace.assistant("hints", groups=["hr"], user_groups=["hr"], risk="low")
    world.submit("unreviewed", secret(), sender=hints, suggestions=["zqsuggestion"])
    rule = {"when": "metadata", "value": "b = zqmetadata", "risk": "high"}
    change_assistant(actor=OPERATOR, assistant=world.payroll.actor, risk_rules=[rule])

    path = f"/answers/{world.submit('retired', secret())['id']}"
    expect(200, ana.post(f"{path}/risk", {"risk": "high", "reason": "zqreason"}))
    expect(200, ana.post(f"{path}/retire", {"reason": "zqreason"}))

    leaver = workspace.person("leaver", "reviewer", groups=INSIDE)
    path = f"/answers/{world.submit('stranded', secret())['id']}"
    expect(
        200, ana.post(f"{path}/assignment", {"assignee": "leaver", "due_at": "2099-01-01T00:00Z"})
    )
    change_person(actor=OPERATOR, person=leaver.actor, active=False)
    world.others["leaver"] = leaver.actor.pk


def _corrections(world, ana, *_):
    rejected = world.submit("rejected", secret())
    ana.reject(rejected["claims"][0], **WHY)
    form = Screen(world.insider.pages.get(f"/answers/{rejected['id']}/correct/"))
    world.others["layout"] = form.fields["layout"]

    # The outsider asked this one. Its correction drops the only claim with restricted evidence.
    asker = {"id": "outsider", "groups": ["hr"]}
    replaced = world.submit("replaced", on_travel(), secret(), requester=asker)
    kept, dropped = replaced["claims"]
    ana.decide(kept)
    ana.reject(dropped, **WHY)
    corrected = issue(ana, replaced, {"claims": [{"replaces": kept["id"], "text": kept["text"]}]})
    world.answers["corrected"] = corrected["id"]
    world.claims["claim_of_corrected"] = corrected["claims"][0]["id"]


def _side_doors(world, ana, *_):
    """Answers that are restricted without having cited the document themselves."""
    sent = claim("It is zqclaim.", {"source": "1"})
    world.submit("matched", sent, sources=[{"id": "1", "text": BONUS}])
    world.submit("matched_later", sent, sources=[{"id": "1", "text": PENSION}])
    workspace.document(
        "zqkey", f"# Pensions zqtitle\n\n{PENSION}\n\n## Other\n\n{NEARBY}\n", groups=["hr"]
    )
    world.submit("forbidden", secret(), sender=workspace.assistant("prying", mode="observe"))

    # The outsider could see this one, and worked on it, until restricted evidence was attached.
    leased, decided, narrowing = world.submit("narrowed", *[on_travel()] * 3)["claims"]
    world.decisions["outsiders_decision"] = world.outsider.reject(decided)["id"]
    world.outsiders_own["seen"] = world.outsider.lease(leased)["seen"]
    ana.reject(narrowing, citations=[quoting(BONUS, "pay")], **WHY)

    # This one is open to the outsider, but its assistant and its asker could cite the document.
    public = world.payroll.submit()
    world.answers["public"] = public["id"]
    world.claims["claim_of_public"] = public["claims"][0]["id"]
    # So is this one, though search offered a restricted passage for it that was not cited.
    question = {"question": "Within how many days must receipts be submitted?"}
    world.answers["public_draft"] = expect(201, world.payroll.post("/ask", question))["id"]


def _uploads(world):
    """Both have a file waiting that looks like the restricted document."""

    def stage(member, name, text, **fields):
        file = SimpleUploadedFile(name, text.encode())
        return expect(202, member.api.post("/api/v1/uploads", {"file": file, **fields}))["id"]

    staged = stage(world.insider, "zqfilename.md", DRAFT, document="pay")
    world.outsiders_own["staged"] = stage(world.outsider, "pay.md", SECRET.sub("it", PAY))
    outbox.run_due()
    proposal = expect(200, world.insider.get(f"/uploads/{staged}"))["proposal"]
    world.others |= {"staged": staged, "staged_seen": proposal["seen"]}


def _imports(world):
    """One file of answers that is waiting, and one that is in."""
    for name in ("import", "imported"):
        rows = f'Question,Answer,Passages\nA zqquestion?,It is zqclaim {name}.,"{BONUS}"\n'
        form = {"assistant": "payroll", "file": SimpleUploadedFile("zqfilename.csv", rows.encode())}
        world.others[name] = expect(201, world.insider.api.post("/api/v1/imports", form))["id"]
    expect(202, world.insider.post(f"/imports/{world.others['imported']}/start"))
    outbox.run_due()


def _review(world, ana, *_):
    insider, assistant = world.insider, world.payroll.actor
    asked = insider.post(f"/ask/assistants/{assistant.pk}", {"question": "A director's bonus?"})
    world.answers["drafted"] = expect(201, asked)["id"]

    leased, decided, escalated = world.submit("waiting", *[secret()] * 3)["claims"]
    ana.decide(escalated, "escalate", note="zqnote")
    world.decisions["own_decision"] = insider.reject(decided, **WHY)["id"]
    world.claims |= {"claim": leased["id"], "escalated_claim": escalated["id"]}
    world.claims["missing_claim"] = str(UUID(int=1))
    skipped = world.submit("skipped", secret())["claims"][0]
    insider.lease(skipped)
    assert insider.post(f"/claims/{skipped['id']}/skip").status_code == 204
    world.others["seen"] = insider.lease(leased)["seen"]


def _cases_and_snapshots(world, ana, *_):
    """Two snapshots are wholly restricted, and two have one case that the outsider may read."""
    insider, case, amended = world.insider, *map(world.decisions.get, ("case", "amended_case"))

    def freeze(name, **wanted):
        expect(201, insider.post("/snapshots", {"name": name, "filter": wanted}))

    public = world.payroll.submit(question="Within how many days must receipts be submitted?")
    world.others["public_case"] = ana.reject(public["claims"][0])["id"]
    freeze("private-before", model="zqmodel")
    freeze("shared-before")
    expect(201, insider.post("/cases", {"claim": world.claims["claim_of_signed"]}))
    expect(200, insider.post("/cases/tags", {"cases": [case, amended], "add": ["zqtag"]}))
    for left_out in (True, False):
        exclusion = {"cases": [case], "left_out": left_out, "note": "zqexclusion"}
        expect(200, insider.post("/cases/exclusions", exclusion))
    freeze("private", model="zqmodel")
    freeze("zqsnapshot", tag="zqtag")
    freeze("shared")
    world.others |= {"snapshot": "private", "earlier": "private-before", "tested": "payroll"}
    world.outsiders_own |= {"snapshot": "shared", "earlier": "shared-before", "tested": "helpdesk"}


def _runs(world):
    """Even the case that the outsider may read gets new answers with restricted evidence."""
    insider, public = world.insider, world.others["public_case"]
    amended, reply = world.decisions["amended_case"], [claim("A zqreply.", quoting(BONUS, "pay"))]
    answers = [
        *({"case_id": case, "claims": reply, "model": "zqmodel"} for case in (amended, public)),
        {"question": "Another zqquestion?", "claims": reply},
        {"case_id": amended, "claims": "zqreply"},
    ]

    def start(snapshot, status=201, **fields):
        body = {"snapshot": snapshot, "assistant": "payroll", **fields}
        return expect(status, insider.post("/runs", body))["id"]

    private, shared = (
        start("private", answers=answers, label="zqlabel"),
        start("shared", answers=answers),
    )
    for run, case in ((private, amended), (shared, public)):
        verdict = {"passed": True, "note": "zqverdict"}
        expect(201, insider.post(f"/runs/{run}/results/{case}/settlements", verdict))
    world.others |= {"run": private, "shared_run": shared}
    world.others["baseline"] = start("zqsnapshot", answers=answers)
    world.outsiders_own |= {"run": shared, "baseline": start("shared", 202, ask=True)}

    for name in ("asking", "stopped"):
        given = RunIn(snapshot="zqsnapshot")
        world.others[name] = run_ask(actor=insider.actor, given=given, in_background=False).pk
    stop_asking(actor=insider.actor, run_id=world.others["stopped"])


def _retention(world):
    """Each kind of hold and of purge. The assistant is one that only `hr` reviews."""
    insider = world.insider

    def hold(**target):
        return expect(201, insider.post("/retention/holds", {"reason": "zqhold", **target}))["id"]

    sender = workspace.assistant("zqassistant", reviewers="hr", mode="observe")
    sender.submit(on_travel(), **TOLD)
    world.others["hold"] = hold(answer=world.answers["signed"])
    hold(document="zqkey")
    hold(assistant="zqassistant")
    lifted = hold(assistant="zqassistant", reason="Another zqhold")
    expect(200, insider.post(f"/retention/holds/{lifted}/lift", {"reason": "zqlifting"}))

    purged = world.submit("purged", secret())["id"]
    expect(200, insider.post(f"/answers/{purged}/purge", {"reason": "zqpurge"}))
    workspace.document("old-zqkey", "# Old zqtitle\n\nIt was zqtext.\n", groups=["hr"])
    set_withdrawn(actor=OPERATOR, key="old-zqkey", withdrawn=True)
    expect(202, insider.post("/documents/old-zqkey/purge", {"reason": "zqpurge"}))


def _insights(world):
    """Counted and catalogued now, or every call would do it again and have it rolled back."""
    for member in (world.insider, world.outsider):
        expect(200, member.get("/telemetry"))
        expect(200, member.get("/cases"))
    passage = Passage.objects.filter(span__text__contains="bonus").select_related("span__version")[
        0
    ]
    world.others |= {"passage": passage.key, "document": passage.span.version.document_id}


def _administration(world, webhook):
    """The person whom an admin's routes change is a third, so that no walker is shut out."""
    third, assistant = workspace.person("third", "reader").actor, world.payroll.actor
    link = issue_link(actor=OPERATOR, person=third)
    verification = expect(202, world.insider.post("/ledger/verifications"))
    outbox.run_due()
    connected = workspace.person("connected", "reader").actor
    Person.objects.filter(pk=connected.pk).update(sso_identity="an identity", authenticator="a key")
    job = Job.objects.create(name="given.up", arguments={}, due_at=None)
    Delivery.objects.update(status=Delivery.Status.FAILED)
    world.others |= {
        "me": world.insider.actor.pk,
        "my_token": world.insider.actor.tokens.get().pk,
        "third": third.pk,
        "connected": connected.pk,
        "token": third.tokens.get().pk,
        "link": third.links.get().pk,
        "link_secret": link.split("/")[-2],
        "assistant": assistant.pk,
        "assistants_token": assistant.tokens.get().pk,
        "verification": verification["id"],
        "job": job.pk,
        "webhook": webhook.pk,
        "receiver": webhook.url,
        "delivery": Delivery.objects.earliest("id").pk,
    }
