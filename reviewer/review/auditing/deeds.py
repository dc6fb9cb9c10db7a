"""The entries of a timeline for what people and assistants did to the answer."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse

from reviewer.answers.audit import ANSWER_PURGED, ANSWER_SUBMITTED
from reviewer.answers.dossier import breaches
from reviewer.answers.models import Answer, Purge
from reviewer.review import events
from reviewer.review.auditing.happenings import Found, Happening, Shown, Tone, given
from reviewer.review.auditing.passages import passage_of
from reviewer.review.auditing.record import Record
from reviewer.review.auditing.wording import SYSTEM, as_given, exact
from reviewer.review.models import (
    AboutAnswer,
    Assignment,
    Decision,
    Lane,
    Retirement,
    RiskRaise,
    Verdict,
)

_TONES: dict[str, Tone] = {Verdict.ACCEPT: "good", Verdict.REJECT: "bad", Verdict.ESCALATE: "warn"}


def arrival(record: Record) -> Iterator[Found]:
    answer = record.dossier.answer
    citations = (each.citation for each in record.exhibits.values())
    as_sent = [c for c in citations if not (c.decision_id or c.replaces_id)]
    failures = {
        f"Claim {entry.claim.number}": " ".join(f"{x.code.label}. {x.detail}" for x in found)
        for entry in record.dossier.claims
        if (found := breaches([c for c in as_sent if c.claim_id == entry.claim.id]))
    }
    if answer.is_declined:
        gate = "the assistant declined to answer"
    elif answer.is_blocked:
        gate = "the gate blocked it"
    else:
        gate = "it passed the gate" if answer.passed_gate else "it failed the gate, which observed"
    details = {
        **({} if answer.passed_gate else failures),
        "Answered": as_given(answer.answered_at),
        "Risk": f"{answer.get_risk_display()}. {answer.risk_reason}".strip(),
        "Sampled": "Drawn at random for review." if answer.is_sampled else None,
    }
    happening = Happening(
        kind="arrival",
        at=answer.received_at,
        title=f"{'Issued as a correction' if answer.corrects_id else 'Arrived'}, and {gate}",
        details=given(details),
        path=answer.corrects_id and reverse("auditing:timeline", args=[answer.corrects_id]),
        tone="" if answer.passed_gate else "bad",
    )
    yield ANSWER_SUBMITTED, answer.id, happening


def decisions(record: Record) -> Iterator[Found]:
    for decision in record.decisions:
        is_hidden = decision.id in record.hidden
        yield events.CLAIM_DECIDED, decision.id, (_hidden if is_hidden else _open)(record, decision)
        if decision.is_undone:
            name = record.claim_name(decision.claim_id)
            undone = Happening(
                kind="undo",
                at=decision.undo.undone_at,
                title=f"The decision of {decision.reviewer.username} on {name} was undone",
                claim=decision.claim_id,
                tone="warn",
            )
            yield events.DECISION_UNDONE, decision.id, undone


def _hidden(record: Record, decision: Decision) -> Happening:
    return Happening(
        kind="decision",
        at=max(decision.decided_at, record.dossier.answer.received_at),
        title=f"A decision on {record.claim_name(decision.claim_id)} was recorded",
        by=decision.reviewer.username,
        claim=decision.claim_id,
        details={"Verdict": "Hidden from you until the claim is settled."},
    )


def _open(record: Record, decision: Decision) -> Happening:
    held = timedelta(seconds=round((decision.decided_at - decision.leased_at).total_seconds()))
    name, is_carried = record.claim_name(decision.claim_id), decision.carried_from_id is not None
    ruling = " by a lead's ruling" if decision.lane == Lane.ESCALATED else ""
    details = {
        "Claim": record.dossier.entry(decision.claim_id).claim.text,
        "Reason": decision.get_reason_display(),
        "Words that fail": decision.failing_words,
        "It should say": "The sources do not answer this." * decision.unanswerable
        or decision.correction,
        "Note": decision.note,
        "Kept": f"From the answer that this corrects, decided on {exact(decision.decided_at)}."
        * is_carried,
        "Queued under": decision.get_lane_display(),
        "Handed out": f"{exact(decision.leased_at)}, {_duration(held)} before the decision",
    }
    shown = [
        Shown(
            **dict(passage_of(exhibit)),
            freshness=item["freshness"],
            in_force=item["in_force"],
            is_attached=exhibit.citation.decision_id
            in (decision.id, decision.carried_from_id or decision.id),
        )
        for item in decision.shown
        if (exhibit := record.shown.get(item["citation"]))
    ]
    return Happening(
        kind="decision",
        at=max(decision.decided_at, record.dossier.answer.received_at),  # A kept one is older.
        title=f"{name.capitalize()} was {decision.get_verdict_display()}{ruling}",
        by=decision.reviewer.username,
        claim=decision.claim_id,
        verdict=Verdict(decision.verdict),
        leased_at=decision.leased_at,
        details=given(details),
        passages=shown,
        tone=_TONES.get(decision.verdict, ""),
    )


def _duration(length: timedelta) -> str:
    minutes, seconds = divmod(int(length.total_seconds()), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def management(record: Record) -> Iterator[Found]:
    """What was done to the whole answer."""
    answer = record.dossier.answer
    for raised in RiskRaise.objects.filter(answer=answer).select_related("person"):
        title = f"Raised to {raised.get_risk_display().lower()}"
        yield events.RISK_RAISED, raised.id, _about(raised, "risk", title, Reason=raised.reason)
    for each in Assignment.objects.filter(answer=answer).select_related("person", "assignee"):
        title = f"Assigned to {each.assignee.username if each.assignee else 'nobody'}"
        due = exact(each.due_at) if each.due_at else None
        yield events.ANSWER_ASSIGNED, each.id, _about(each, "assignment", title, Due=due)
    for ended in Retirement.objects.filter(answer=answer).select_related("person"):
        retired = _about(ended, "retirement", "Retired", Reason=ended.reason)
        yield events.ANSWER_RETIRED, answer.id, retired
    if answer.is_purged:
        purged = _about(answer.purge, "purge", "Its text was purged", Reason=answer.purge.reason)
        yield ANSWER_PURGED, answer.id, purged
    for signed in record.sign_offs:
        happening = Happening(
            kind="sign_off",
            at=signed.at,
            title="Signed off",
            by=signed.name,
            details={"Meaning": signed.meaning, "Signed in again by": signed.method},
            tone="good",
        )
        yield events.ANSWER_SIGNED, signed.id, happening
    for pk, at in Answer.objects.filter(corrects=answer).values_list("pk", "received_at"):
        path, title = reverse("auditing:timeline", args=[pk]), "Replaced by a corrected answer"
        yield ANSWER_SUBMITTED, pk, Happening(kind="correction", at=at, title=title, path=path)


def _about(fact: AboutAnswer | Purge, kind: str, title: str, **details: str | None) -> Happening:
    by = fact.person.username if fact.person else SYSTEM
    return Happening(kind=kind, at=fact.at, title=title, by=by, details=given(details))
