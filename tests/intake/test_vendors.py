"""The recorded responses, and invented ones for the units and shapes that those lack."""

import copy
import json
import random

import pytest

from reviewer.intake.vendors.exchanges import NO_QUESTION, read_exchange, vendor_of
from reviewer.refusals import Invalid
from tests.workspace import expect

RUBY = "The Ruby programming language was created by Yukihiro Matsumoto in 1993."
NONE, NO_PASSAGE = "no_support", "imprecise_citation"
# For each claim: how it begins, and how each of its passages does, or its violation.
RECORDED = {
    "anthropic_char_location": [(RUBY, RUBY)],
    "anthropic_search_result_location": [(RUBY, RUBY)],
    "anthropic_page_location": [
        ("The document is a simple PDF", "Sample PDF", "Fun fun fun."),
        ("The rest of the document", "Lorem ipsum"),
    ],
    "bedrock_converse_document_char": [(RUBY, RUBY)],
    "bedrock_retrieve_and_generate": [
        ("Task Decomposition is", "Fig. 1."),
        ("This allows", "Fig. 1."),
        ("Some specific techniques for Task Decomposition include: Chain", "Fig. 1."),
        ("Some specific techniques for Task Decomposition include: Tree", "Fig. 1."),
        ("Task decomposition can", "Fig. 1."),
    ],
    "cohere_v2_no_content_index": [
        (f"The key benefits mentioned in this document are: {each}", "AI provides")
        for each in ("Automation", "Better", "Cost")
    ],
    "cohere_v2_thinking_block": [("According to", RUBY), ("The document states", RUBY)],
    "gemini_file_search_no_part_index": [("The capital", "Paris is"), ("It is the", NONE)],
    "gemini_web_byte_offsets": [
        ("Weather in San Francisco is Mild", NONE),
        *((x, NO_PASSAGE) for x in ("**San", "There is", "According", "Winds", "As", "There is")),
        ("Overall", NONE),
    ],
    "openai_file_citation": [("According to", NONE), ("It does not", "AI 1")],
}


def recorded(corpus, name):
    return json.loads((corpus / f"vendors/{name}.json").read_text("utf-8"))


def send(sender, vendor, body):
    return sender.post(f"/answers/import/{vendor}", body)


def standing(claim):
    codes = [each["code"] for each in claim["violations"]]
    return [claim["text"], *(codes or [each["quote"] for each in claim["citations"]])]


@pytest.mark.parametrize("name", RECORDED)
def test_a_recorded_response_has_each_claim_on_its_evidence(observed, corpus, name):
    body, vendor = recorded(corpus, name), name.split("_")[0]
    answer = expect(201, send(observed, vendor, body))
    for claim, beginnings in zip(answer["claims"], RECORDED[name], strict=True):
        for found, beginning in zip(standing(claim), beginnings, strict=True):
            assert found.startswith(beginning)
    assert (answer["question"] == NO_QUESTION) == (body["request"] is None)
    assert answer["metadata"].keys() <= {"response_id"}
    assert vendor_of(body) == vendor_of(body["response"]) == vendor


def test_recorded_links_cite_for_the_words_before_them(observed, corpus):
    body = recorded(corpus, "openai_url_citation")
    claims = expect(201, send(observed, "openai", body))["claims"]
    cited = [(x["text"], c["url"]) for x in claims for c in x["citations"]]
    notes = body["response"]["output"][-1]["content"][0]["annotations"]
    subjects = [
        "code red",
        "antitrust",
        "Netflix",
        "company blog",
        "cache-poisoning",
        "Verge piece",
    ]
    subjects += ["WIRED", "TechStartups", "Bloomberg", "own blog"]
    for (text, url), note, subject in zip(cited, notes, subjects, strict=True):
        assert (subject in text, "https://" in text, url) == (True, False, note["url"])
    assert {each["code"] for x in claims for each in x["violations"]} == {NONE, NO_PASSAGE}


# The same sentence twice, so that only the offsets can say which is meant.
BEFORE, WORDS = "Café 🛫 航班 opens. Fly 🛬 cheaply. Then sleep. ", "Fly 🛬 cheaply."
TEXT, PASSAGE, PAGE = BEFORE + WORDS, "Économie 🛬 only.", "https://example.com/é"
UNITS = {"code points": ("utf-32-le", 4), "UTF-16": ("utf-16-le", 2), "bytes": ("utf-8", 1)}


def offsets(unit, before=BEFORE, words=WORDS):
    encoding, width = UNITS[unit]
    return [len(each.encode(encoding)) // width for each in (before, before + words)]


def cohere(start, end, words=WORDS):
    source = {"type": "tool", "id": "a", "tool_output": {"snippet": PASSAGE}}
    spans = [{"start": start, "end": end, "text": words, "sources": [source]}]
    spans.append(spans[0] | {"type": "THINKING_CONTENT", "start": 0, "end": 4, "text": "Café"})
    return {"message": {"content": [{"type": "text", "text": TEXT}], "citations": spans}}


def bedrock(start, end):
    part = {"textResponsePart": {"text": WORDS, "span": {"start": start, "end": end - 1}}}
    place = {"type": "S3", "s3Location": {"uri": "s3://rules/travel.pdf"}}
    found = [{"content": {"text": PASSAGE}, "location": place}]
    return {
        "output": {"text": TEXT},
        "citations": [{"generatedResponsePart": part, "retrievedReferences": found}],
    }


def gemini(start, end, words=WORDS, chunk=0):
    """As the Python SDK dumps it."""
    segment = {"start_index": start, "end_index": end, "text": words, "part_index": None}
    grounding = {
        "grounding_chunks": [{"retrieved_context": {"text": PASSAGE}, "web": None}],
        "grounding_supports": [{"segment": segment, "grounding_chunk_indices": [chunk]}],
    }
    parts = [{"text": "Let me think.", "thought": True}, {"text": TEXT}]
    return {"candidates": [{"content": {"parts": parts}, "grounding_metadata": grounding}]}


def openai(text, note, results=None):
    part = {"type": "output_text", "text": text, "annotations": [note]}
    search = {"type": "file_search_call", "results": results}
    return {"output": [search, {"type": "message", "content": [part]}]}


def anthropic(source, **location):
    given = [{"type": "document", "source": each} for each in ({"type": "base64"}, source)]
    block = {"type": "text", "text": "Fly.", "citations": [{"document_index": 1, **location}]}
    return {
        "request": {"messages": [{"role": "user", "content": given}, {"content": "May I?"}]},
        "response": {"content": [block]},
    }


def converse(source, words, **location):
    cited = {"sourceContent": [{"text": words}], "location": location}
    block = {"citationsContent": {"content": [{"text": "fly"}], "citations": [cited]}}
    return {
        "request": {"messages": [{"content": [{"document": {"source": source}}]}]},
        "response": {"output": {"message": {"content": [{"text": "Do "}, block, {"text": "."}]}}},
    }


def langchain(**note):
    block = {"type": "text", "text": TEXT, "annotations": [{"type": "citation", **note}]}
    return {"lc": 1, "type": "constructor", "kwargs": {"type": "ai", "content": [block]}}


def evidence(vendor, body):
    """For each claim, the text or else the address of each source that it cites."""
    answer = read_exchange(vendor, body)
    sources = {each.id: each.text or each.url for each in answer.sources}
    return [[sources.get(c.source) for c in claim.citations] for claim in answer.all_claims]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("build", [cohere, bedrock, gemini])
def test_offsets_into_the_answer_are_read_in_the_unit_that_fits_their_words(build, unit):
    assert evidence(build.__name__, build(*offsets(unit))) == [[], [], [], [PASSAGE]]


def test_without_words_offsets_are_in_the_vendors_own_unit():
    last = [[], [], [], [PASSAGE]]
    assert evidence("gemini", gemini(*offsets("bytes"), words=None)) == last
    assert evidence("cohere", cohere(*offsets("code points"), words=None)) == last
    note = {"type": "file_citation", "file_id": "f", "index": len(BEFORE) - 2}
    found = [{"file_id": "f", "text": PASSAGE}, {"file_id": "g", "text": "Other."}]
    assert evidence("openai", openai(TEXT, note, found)) == [[], [], [PASSAGE], []]


@pytest.mark.parametrize(
    ("words", "expected", "noted"),
    [
        ("Then sleep", [[], [], [PASSAGE], []], "citations_moved"),
        (WORDS, [[], [], [], []], "citations_unplaced"),
        ("Never said", [[], [], [], []], "citations_unplaced"),
    ],
)
def test_offsets_that_hold_other_words_are_not_trusted(words, expected, noted):
    assert evidence("cohere", cohere(0, 4, words)) == expected
    assert read_exchange("cohere", cohere(0, 4, words)).metadata == {noted: 1}


@pytest.mark.parametrize("unit", UNITS)
def test_an_inline_link_is_a_marker(unit):
    link = f"([example.com]({PAGE}))"
    start, end = offsets(unit, words=link)
    note = {"type": "url_citation", "url": PAGE, "start_index": start, "end_index": end}
    body = openai(f"{BEFORE}{link} {WORDS}", note)
    assert evidence("openai", body) == [[], [], [PAGE], []]
    assert [x.text for x in read_exchange("openai", body).all_claims][2:] == ["Then sleep.", WORDS]


@pytest.mark.parametrize("unit", UNITS)
def test_offsets_into_a_document_choose_among_repeats(helpdesk, unit):
    start, end = offsets(unit)
    at = {"type": "char_location", "start_char_index": start, "end_char_index": end}
    place = {"documentIndex": 0, "start": start, "end": end}
    for vendor, body in {
        "anthropic": anthropic({"type": "text", "data": TEXT}, cited_text=WORDS, **at),
        "bedrock-converse": converse({"text": TEXT}, WORDS, documentChar=place),
    }.items():
        (claim,) = expect(201, send(helpdesk, vendor, body))["claims"]
        assert [(x["start"], x["quote"]) for x in claim["citations"]] == [(len(BEFORE), WORDS)]


def test_blocks_of_a_document_are_quoted_where_they_stand(helpdesk):
    blocks = [{"type": "text", "text": each} for each in ("Fly é", "Land", "Fly é", "Land")]
    at = {"type": "content_block_location", "start_block_index": 2, "end_block_index": 4}
    place = {"documentIndex": 0, "start": 2, "end": 4}
    for vendor, body in {
        "anthropic": anthropic(
            {"type": "content", "content": blocks}, cited_text="Fly éLand", **at
        ),
        "bedrock": converse({"content": blocks}, "Fly éLand", documentChunk=place),
    }.items():
        (claim,) = expect(201, send(helpdesk, vendor, body))["claims"]
        assert [(x["start"], x["quote"]) for x in claim["citations"]] == [(11, "Fly é\nLand")]


@pytest.mark.parametrize(
    ("vendor", "body", "code"),
    [
        (
            "anthropic",
            anthropic({"type": "text", "data": TEXT}, type="char_location", cited_text="Invented."),
            "quote_mismatch",
        ),
        ("gemini", gemini(*offsets("bytes"), chunk=-1), "unknown_source"),
        ("openai", openai("Fly.", {"type": "file_citation", "index": 3}), NO_PASSAGE),
        ("llamaindex", {"response": "Fly [2].", "source_nodes": [{"text": "A"}]}, "unknown_source"),
    ],
)
def test_a_faulty_citation_is_the_gates_violation(helpdesk, vendor, body, code):
    claims = expect(422, send(helpdesk, vendor, body))["answer"]["claims"]
    assert standing(claims[-1])[1:] == [code]


def test_langchain_annotations_mean_what_their_provider_meant():
    start, end = offsets("bytes")
    from_gemini = langchain(url=PAGE, cited_text=WORDS, start_index=start, end_index=end)
    assert evidence("langchain", from_gemini) == [[], [], [], [PAGE]]
    assert evidence("langchain", langchain(cited_text=PASSAGE)) == [[PASSAGE]] * 4
    from_openai = langchain(title="travel.pdf", extras={"file_id": "f", "index": len(BEFORE) - 2})
    assert evidence("langchain", from_openai) == [[], [], [" "], []]
    agent = {"messages": [{"type": "human", "content": "May I?"}, from_gemini]}
    assert read_exchange("langchain", agent).question == "May I?"


@pytest.mark.parametrize(
    ("text", "expected"), [("Fly. Rest.", [["A", "B"]] * 2), ("Fly [2]. Rest.", [["B"], []])]
)
def test_a_chains_passages_stand_behind_every_claim_unless_markers_choose(text, expected):
    context = [
        {"page_content": x, "metadata": {"source": "a.pdf", "start_index": -1}} for x in "AB"
    ]
    body = {"input": "May I?", "answer": text, "context": context}
    assert evidence("langchain", body) == expected
    assert read_exchange("langchain", body).question == "May I?"


def test_llamaindex_numbers_its_nodes():
    nodes = [{"node": {"text": f"Source {n}:\n{x}\n", "metadata": None}} for n, x in ("1A", "2é")]
    assert evidence("llamaindex", {"response": "Fly [2].", "source_nodes": nodes}) == [["é"]]
    assert evidence("llamaindex", {"response": "Fly.", "source_nodes": nodes}) == [[]]
    assert evidence("llamaindex", {"response": "Empty Response", "source_nodes": []}) == []


def test_what_is_given_beside_the_response_wins(observed):
    given = {"question": "May I?", "external_id": "a", "requester": {"id": "u-1"}}
    answer = expect(201, send(observed, "Cohere", cohere(0, 0) | given))
    assert (answer["question"], answer["external_id"]) == ("May I?", "a")
    expect(200, send(observed, "cohere", {"response": cohere(0, 0), **given}))


@pytest.mark.parametrize(
    ("vendor", "body", "cause"),
    [
        ("azure", {}, "anthropic, openai, cohere, bedrock, gemini, langchain, llamaindex"),
        ("openai", gemini(0, 1), "looks like the format gemini"),
        ("anthropic", {"type": "error", "error": {}}, "response.content: Field required"),
        ("langchain", {"output": 1}, "needs answer, content or messages"),
        ("cohere", {"response": cohere(0, 1), "questoin": "?"}, "questoin: unknown field"),
        ("cohere", [1], "must be an object"),
        ("bedrock", {"output": {"text": "a\0"}}, "NUL"),
        ("bedrock", {"output": {"text": "a" * 200_001}}, "200,000 characters"),
    ],
)
def test_a_malformed_body_is_refused_with_its_cause(helpdesk, vendor, body, cause):
    assert cause in expect(422, send(helpdesk, vendor, body))["detail"]


def test_only_an_assistant_may_send(lead):
    expect(403, send(lead, "cohere", cohere(0, 1)))


def test_a_damaged_body_is_an_answer_or_a_refusal():
    at = {"type": "content_block_location", "start_block_index": 0, "end_block_index": 1}
    link = {"type": "url_citation", "url": PAGE, "start_index": 0, "end_index": 2}
    bodies = [
        *((build.__name__, build(*offsets("bytes"))) for build in (cohere, bedrock, gemini)),
        ("anthropic", anthropic({"type": "content", "content": ["A"]}, cited_text="A", **at)),
        ("bedrock", converse({"text": "A"}, "A", documentChunk={"documentIndex": 0, "start": 0})),
        ("openai", openai(TEXT, link)),
        ("langchain", langchain(url=PAGE, cited_text=WORDS, start_index=1, end_index=5)),
        ("llamaindex", {"response": "Fly [1].", "source_nodes": [{"node": {"text": "A"}}]}),
    ]
    chance, outcomes = random.Random(1), set()
    for _ in range(2000):
        vendor, body = copy.deepcopy(chance.choice(bodies))
        inner = body
        while True:
            key = chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
            if not (inner[key] and isinstance(inner[key], dict | list)) or chance.random() < 0.15:
                break
            inner = inner[key]
        inner[key] = chance.choice([None, -1, 2**63, 1.5, "", "x", [], [None], {}, True])
        try:
            outcomes.add(bool(read_exchange(vendor, body)))
        except Invalid:
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("vendor", "body"),
    [
        ("langchain", {"answer": "I don't know.", "context": [{"page_content": RUBY}]}),
        ("llamaindex", {"response": "I don't know.", "source_nodes": [{"text": RUBY}]}),
    ],
)
def test_a_decline_does_not_cite_what_was_retrieved(vendor, body):
    answer = read_exchange(vendor, body)
    assert (answer.all_claims, answer.all_unknowns) == ([], ["I don't know."])


@pytest.mark.parametrize("name", ["excerpt", "page_content", "body", "data"])
def test_a_cohere_document_is_its_words_whatever_their_key(name):
    source = {"document": {"id": "1", "title": "Ruby", name: RUBY}}
    span = {"text": RUBY, "start": 0, "end": len(RUBY), "sources": [source]}
    answer = read_exchange("cohere", {"message": {"content": RUBY, "citations": [span]}})
    assert [each.text for each in answer.sources] == [RUBY]


@pytest.mark.parametrize("text", ["It is so. [^\0]", "It is \ud800."], ids=["NUL", "surrogate"])
def test_text_that_cannot_be_stored_is_refused(observed, text):
    assert send(observed, "langchain", {"answer": text, "context": []}).status_code in (400, 422)


MANY = 3000
SPAN = {"text": "a", "start": 0, "end": 1}
BLOCKS = {"type": "search_result", "content": ["a"] * MANY}
QUOTE = {"type": "x", "cited_text": "a", "search_result_index": 0}


@pytest.mark.parametrize(
    ("vendor", "body"),
    [
        ("cohere", {"message": {"content": ["a"] * MANY, "citations": [SPAN]}}),
        ("cohere", {"message": {"content": ["a", "b"], "citations": [SPAN | {"end": 9}] * MANY}}),
        ("gemini", {"candidates": [{"content": {"parts": ["a"] * MANY}}]}),
        (
            "anthropic",
            {
                "request": {"messages": [{"content": [BLOCKS]}]},
                "response": {"content": [{"type": "text", "citations": [QUOTE] * MANY}]},
            },
        ),
    ],
)
def test_parts_and_citations_are_limited_before_they_are_multiplied(vendor, body):
    with pytest.raises(Invalid, match=r"up to|at most"):
        read_exchange(vendor, body)
