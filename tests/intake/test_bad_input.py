import json

import pytest

from tests.answers.helpers import citation_of, first, listed, refusal
from tests.review.screen import open_claim
from tests.workspace import FARE_RULE, claim, expect, quoting


def answer(**fields):
    return {"question": "May I?", "claims": [claim()], **fields}


def citing(citation):
    return answer(claims=[claim("Fly.", citation)])


def prose(text):
    return {"question": "May I?", "text": text}


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


def everywhere(text):
    """An answer for each field that takes text."""
    source = {"id": "1", "text": "A passage."}
    return [
        *(
            answer(**{name: text})
            for name in ("question", "external_id", "model", "prompt_version")
        ),
        *(answer(**{name: [text]}) for name in ("unknowns", "suggestions")),
        *(citing({name: text}) for name in ("span", "source", "document")),
        *(answer(sources=[source | {name: text}]) for name in ("id", "title", "text", "document")),
        answer(sources=[source | {"url": f"https://{text}"}]),
        answer(claims=[claim(text)]),
        answer(requester={"id": text}),
        answer(requester={"groups": [text]}),
        citing(quoting(text)),
        prose(text),
    ]


REFUSED = {
    "no question": ({"claims": []}, "question"),
    "blank question": (answer(question=" "), "question"),
    "neither claims nor text": ({"question": "May I?"}, "claims or text"),
    "both claims and text": (answer(text="Fly."), "claims or text"),
    "misspelt field": (answer(unknown=[]), "unknown: unknown field"),
    "misspelt citation field": (citing(quoting("a", qoute="a")), "citations.0.qoute"),
    "blank claim": (answer(claims=[claim(" ")]), "claims.0.text"),
    "empty citation": (citing({}), "exactly one"),
    "citation of two things": (citing({"span": "a", "source": "1"}), "exactly one"),
    "version of nothing": (citing({"span": "a", "version": 1}), "needs a document"),
    "negative offset": (citing(quoting("a", start=-1)), "start"),
    "huge offset": (citing(quoting("a", start=10**30)), "start"),
    "huge offset as text": (citing(quoting("a", end="9" * 30)), "end"),
    "huge version": (citing(quoting("a", version=2**63)), "version"),
    "script address": (citing({"url": "javascript:alert(1)"}), "http"),
    "empty source": (answer(sources=[{"id": "1"}]), "text or a url"),
    "one id for two sources": (answer(sources=[{"id": "1", "text": "a"}] * 2), "same id"),
    "unknown risk": (answer(risk="none"), "risk"),
    "time without a zone": (answer(answered_at="2026-01-01T09:00:00"), "answered_at"),
    "first day of all": (answer(answered_at="0001-01-01T00:00:00+10:00"), "answered_at"),
    "date that reads as seconds": (answer(answered_at="20260102"), "answered_at"),
    "spreadsheet date": (answer(answered_at=46024), "answered_at"),
    "deep metadata": (answer(metadata=nested(300)), "metadata"),
    "large metadata": (answer(metadata={"a": "x" * 70_000}), "metadata"),
    "long id": (answer(external_id="x" * 201), "external_id"),
    "many claims": (answer(claims=[claim()] * 501), "500"),
    "many citations": (answer(claims=[claim("Fly.", *[{"source": "1"}] * 51)]), "50"),
    "many sentences": (prose("Fly.\n" * 501), "500 sentences"),
    "many markers": (prose("Fly" + "".join(f"[{n}]" for n in range(51))), "50"),
    "one long passage cited over and over": (
        answer(claims=[claim("Fly.", {"source": "1"})] * 60)
        | {"sources": [{"id": "1", "text": "word " * 39_000}]},
        "passages",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_malformed_answer_is_refused_with_its_cause(observed, case):
    body, cause = REFUSED[case]
    assert cause in refusal(422, observed.post("/answers", body))
    assert cause in refusal(422, observed.post("/answers/check", body))
    assert listed(observed) == []


@pytest.mark.parametrize(
    ("text", "status"), [("a\0b", 422), ("a\ud800b", 400)], ids=["NUL", "half"]
)
def test_text_that_cannot_be_stored_is_refused_in_every_field(observed, text, status):
    for body in everywhere(text):
        assert refusal(status, observed.post("/answers", json.dumps(body))), body


@pytest.mark.parametrize("text", ["%_\\'\"[", "\u200b", "*", "\u0301\uffff\x01", "ß" * 190])
def test_odd_text_is_stored_and_shown_in_every_field(observed, reviewer, text):
    for body in everywhere(text):
        stored = expect(201, observed.post("/answers", body))
        assert reviewer.pages.get(stored["url"]).status_code == 200, body


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"question": "\xff"}', 400),
        (b'{"question": "a", "claims": [], "metadata": {"a": NaN}}', 400),
        (b'{"question": "a", "claims": [], "metadata": {"a": 1e999}}', 400),
        (b"[" * 100_000 + b"]" * 100_000, 400),
        (b"[]", 422),
        (b"null", 422),
        (b'"text"', 422),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_body_that_is_no_json_object_is_refused(helpdesk, body, status):
    assert refusal(status, helpdesk.post("/answers", body))


def test_a_body_over_the_limit_is_refused(helpdesk, settings):
    assert "limit" in refusal(
        413, helpdesk.post("/answers", b" " * (settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1))
    )


def test_metadata_keeps_what_a_text_column_could_not(helpdesk):
    metadata = {"nul\0": "\0", "large": 2**63, "small": 1e-300}
    assert helpdesk.answer(helpdesk.submit(metadata=metadata))["metadata"] == metadata


@pytest.mark.parametrize("text", ["word " * 10_000, "x" * 50_000], ids=["words", "one word"])
def test_a_very_long_sentence_of_prose_loses_nothing(observed, text):
    claims = expect(201, observed.post("/answers", prose(text)))["claims"]
    assert "".join(each["text"] for each in claims).replace(" ", "") == text.replace(" ", "")


def test_a_malformed_address_does_not_break_the_review_screen(observed, reviewer):
    stored = observed.submit(claim("Fly.", {"url": "https://[oops"}))
    assert open_claim(reviewer, first(stored)).marks == [""]


def test_numbers_are_read_as_the_ids_that_they_spell(helpdesk):
    sources = [{"id": 1, "text": FARE_RULE}]
    stored = helpdesk.submit(claim("Fly.", {"source": 1}), sources=sources, external_id=17)
    assert (stored["external_id"], citation_of(stored)["quote"]) == ("17", FARE_RULE)


def test_markers_that_name_sources_without_end_are_refused(helpdesk):
    body = {"question": "Why?", "text": "So[1-50]" * 25_000}
    assert "more than 10,000 times" in expect(422, helpdesk.post("/answers", body))["detail"]
    (result,) = expect(200, helpdesk.post("/answers/batch", {"answers": [body]}))["results"]
    assert result["status"] == 422
