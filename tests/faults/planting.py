"""Markup in every field that a person, an assistant or a document controls."""

from datetime import timedelta
from html import escape
from urllib.parse import quote

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from reviewer.accounts.actors import OPERATOR
from reviewer.accounts.assistants import change_assistant
from reviewer.jobs import outbox
from reviewer.site.webhooks.actions import add_webhook
from tests import workspace
from tests.approval.pages import sign
from tests.intake.corrections import issue
from tests.intake.sheets import as_xlsx
from tests.spans import pdfs
from tests.spans import word_files as word
from tests.workspace import claim, quoting

# It leaves an attribute, however that is quoted, and opens an element.
MARKUP = "\"' zz=1 <zz>"


class Planter:
    def __init__(self, world):
        self.world, self.lead, self.fields = world, world.insider, set()
        self.addresses = []  # Pages that the walk might pass over as repeats.

    def __call__(self, field):
        self.fields.add(field)
        return f"{field}{MARKUP}"

    def post(self, path, caller=None, **body):
        return self._accepted((caller or self.lead).post(path, body))

    def upload(self, path, name, data, **fields):
        file = SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)
        found = self._accepted(self.lead.api.post(f"/api/v1{path}", {"file": file, **fields}))
        outbox.run_due()
        return found

    def _accepted(self, response):
        assert response.status_code < 300, response.content
        return response.json()


def plant(world, receiver):
    p = Planter(world)
    key, rule, revise = _documents(p)
    sender = workspace.assistant(p("assistant"), mode="observe", open_to_asking=True)
    risky = {"when": "metadata", "value": f"a = {p('rulevalue')}", "risk": "high"}
    change_assistant(actor=OPERATOR, assistant=sender.actor, risk_rules=[risky])
    p.post(f"/assistants/{sender.actor.pk}/tokens", name=p("tokenname"))
    people = [workspace.person(p("person") + x, "lead") for x in "abc"]
    answers = _answers(p, sender, key, rule, people)
    _evaluation(p, sender, key, rule, people[0])
    _imports(p, sender, rule)
    revise()
    _retention(p, key, answers)
    p.fields.add("webhook")
    hook = f"{receiver.url}?webhook{MARKUP.replace(' ', '')}"  # It can have no spaces.
    add_webhook(actor=OPERATOR, url=hook)
    outbox.run_due()
    return p


def _documents(p):
    def add(key, name, data, **fields):
        return p.upload("/documents", name, data, key=key, groups="everyone", **fields)

    def page(limit):
        heading, cell, column = (escape(p(x)) for x in ("heading", "cell", "column"))
        return (
            f"<h1>{heading}</h1><p>{escape(rule.replace('$500', limit))} This does not apply to "
            f"{escape(p('exception'))}.<p hidden>{p('hidden')}</p><h2>Rates</h2>"
            f"<table><tr><th>{column}<th>Rate<tr><td>{cell}<td>$9</table>"
        )

    key, rule = p("key"), f"A {p('sentence')} may be booked where the fare is below $500."
    add(key, f"{p('filename')}.html", page("$500"), title=p("title"))
    add("html", "a.html", f"<title>{escape(p('htmltitle'))}</title><p>Words.")
    add("markdown", "a.md", f"# Code\n\n`{p('markdown')}`\n\n<zz>A</zz> [link](javascript:zz)")
    add("text", "a.txt", p("plain"))
    add("word", "a.docx", word.docx(word.paragraph(escape(p("word")))))
    add("pdf", "a.pdf", bytes(pdfs.build(pdfs.lines(p("printed"))).output()))
    add("text", "a.txt", "A slip.")
    p.post("/documents/text/versions/2/void", reason=p("voidreason"))
    p.addresses += [f"/library/{x}/versions/1/" for x in ("text", "markdown", "word", "pdf")]
    p.addresses += ["/library/text/history/"]
    p.addresses += [f"/library/{quote(key)}/versions/2/set-aside/?kind=hidden"]

    def revise():
        add(key, "a.html", page(f"$300 or {p('revised')}"))
        p.upload("/uploads", f"{p('staged')}.html", page(p("draft")), document=key)
        p.upload("/uploads", "new.txt", "New words.")

    return key, rule, revise


def _answers(p, sender, key, rule, people):
    ana, bo, cy = people
    source = {"id": "1", "title": p("sourcetitle"), "text": f"A {p('passage')} of $5."}
    source["url"] = f"https://example.com/{p('url')}"
    untitled = {"id": p("sourceid"), "text": "It is $6 a day."}
    cited = claim(f"Any {p('claim')} may be booked.", quoting(rule, key))

    def submit(*claims, **fields):
        told = {"question": p("question"), "unknowns": [p("unknown")], "sources": [source]}
        told |= {"model": p("model"), "prompt_version": p("prompt")}
        return sender.submit(*claims, **told | fields)

    # A chart names a model only when it is new.
    submit(cited, answered_at=timezone.now() - timedelta(days=9), model="old", prompt_version="1")
    waiting = submit(
        cited,
        claim("It is $6.", {"source": source["id"]}, {"source": untitled["id"]}),
        claim("Oslo is $9.", quoting(p("cell"), key)),
        claim("It is printed.", quoting(p("printed"), "pdf")),
        claim("It is made up.", quoting(p("quote"), key)),
        claim("It is nowhere.", quoting("a", p("nodocument")), {"source": p("nosource")}),
        claim("It is far.", {"url": f"https://example.com/{p('citedurl')}"}),
        sources=[source, untitled],
        external_id=p("externalid"),
        requester={"id": p("requester"), "groups": [p("requestergroup")]},
        metadata={p("metakey"): p("metavalue")},
    )
    p.addresses += [f"/review/claims/{each['id']}/" for each in waiting["claims"]]
    p.post(f"/answers/{waiting['id']}/assignment", assignee="insider")
    p.post("/answers", sender, question="Why?", text=f"It is {p('prose')}.")
    hints = workspace.assistant("suggesting", risk="low")
    hinted = hints.submit(cited, suggestions=[p("suggestion")])
    p.post(f"/ask/assistants/{sender.actor.pk}", question=f"May a {p('asked')} fare be booked?")

    rejected, replaced, escalated, accepted, retired = (submit(cited) for _ in range(5))
    for answer in (rejected, replaced):
        ana.reject(answer["claims"][0], correction=p("correction"), note=p("note"))
    issue(ana, replaced, {"claims": [claim(p("corrected"), quoting(rule, key))]})
    ana.decide(escalated["claims"][0], "escalate", note=p("escalation"))
    ana.decide(accepted["claims"][0])
    p.post(f"/answers/{retired['id']}/risk", ana, risk="high", reason=p("riskreason"))
    p.post(f"/answers/{retired['id']}/retire", ana, reason=p("retirereason"))
    signed, unsigned = (
        submit(claim(p("claim"), quoting(p("word"), "word")), metadata={"a": p("rulevalue")})
        for _ in range(2)
    )
    for reviewer in (ana, bo):
        reviewer.decide(signed["claims"][0])
        reviewer.decide(unsigned["claims"][0])
    sign(cy, signed)
    for answer in (waiting, hinted, escalated, accepted):
        p.addresses += [f"/answers/{answer['id']}/", f"/audit/answers/{answer['id']}/evidence/"]
    p.addresses += [f"/answers/{retired['id']}/", f"/audit/answers/{retired['id']}/"]
    return accepted, submit(cited)


def _evaluation(p, sender, key, rule, ana):
    question = p("question")
    answer = sender.submit(*[claim(p("claim"), quoting(p("word"), "word"))] * 3, question=question)
    kept, amended, left = (
        ana.reject(x, correction=p("correction"))["id"] for x in answer["claims"]
    )
    p.post("/cases/tags", cases=[kept], add=[p("tag")])
    wanted = {"assistant": sender.actor.name}
    p.post("/snapshots", name="planted", filter=wanted)
    seen = p.lead.get(f"/cases/{amended}").json()["seen"]
    p.post(f"/cases/{amended}/amendments", seen=seen, correction=p("amendment"))
    p.post("/cases/exclusions", cases=[left], left_out=True, note=p("leftout"))
    p.post("/snapshots", name="later", filter=wanted)
    new = {"question": question, "claims": [claim(p("newclaim"), quoting(p("word"), "word"))]}
    for _ in range(2):
        lines = [new, {p("runfield"): 1} | new]
        run = p.post("/runs", snapshot="planted", label=p("runlabel"), answers=lines)
    p.post(f"/runs/{run['id']}/results/{kept}/settlements", passed=True, note=p("settlement"))
    p.addresses += [f"/cases/{each}/" for each in (kept, amended, left)]
    p.addresses += [f"/runs/{run['id']}/{kept}/"]


def _imports(p, sender, rule):
    rows = [
        ["Question", "Answer", "Passages", "Date", p("sheetheading")],
        [p("sheetquestion"), p("sheetanswer"), p("sheetpassage"), "", p("sheetcell")],
        ["When?", "Now.", rule, p("sheetdate")],
    ]
    book = as_xlsx(**{p("worksheet"): rows, "Other": [["Nothing"]]})
    for _ in range(2):
        found = p.upload("/imports", f"{p('sheetname')}.xlsx", book, assistant=sender.actor.name)
    p.post(f"/imports/{found['id']}/start")


def _retention(p, key, answers):
    held, purged = answers
    p.post(f"/answers/{purged['id']}/purge", reason=p("purgereason"))
    p.post("/retention/holds", answer=held["id"], reason=p("holdreason"))
    hold = p.post("/retention/holds", document=key, reason=p("holdreason"))
    p.post(f"/retention/holds/{hold['id']}/lift", reason=p("liftreason"))
