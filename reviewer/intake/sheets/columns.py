"""What a column holds, guessed from its heading."""

import re
import unicodedata
from collections.abc import Sequence

from django.db.models import TextChoices


class Holds(TextChoices):
    NOTHING = "ignore", "Leave out"
    QUESTION = "question", "Question"
    ANSWER = "answer", "Whole answer"
    CLAIM = "claim", "One claim of the answer"
    PASSAGE = "passage", "Passages"
    SOURCE = "source", "Passages, documents or links"
    DOCUMENT = "document", "Document name"
    QUOTE = "quote", "Exact quote"
    URL = "url", "Link"
    DATE = "date", "Date answered"
    ID = "id", "Id of the answer"
    MODEL = "model", "Model"
    PROMPT_VERSION = "prompt_version", "Prompt version"
    REQUESTER = "requester", "Who asked"
    GROUPS = "requester_groups", "Their groups"


SAID = (Holds.QUESTION, Holds.ANSWER, Holds.CLAIM)
EVIDENCE = (Holds.PASSAGE, Holds.SOURCE, Holds.DOCUMENT, Holds.QUOTE, Holds.URL)

# The surest first: "Answer" is taken before "Output". A final s and a number make no difference.
_HEADINGS = {
    Holds.QUESTION: "question, user question, question text, question asked, user input, query, "
    "user query, user message, input, prompt, q, frage, pregunta, domanda, vraag, pergunta",
    Holds.ANSWER: "ai answer, generated answer, assistant answer, bot answer, chatbot answer, "
    "model answer, llm answer, actual answer, answer, answer text, ai response, "
    "assistant response, bot response, chatbot response, model response, llm response, response, "
    "actual output, model output, output, completion, reply, a, antwort, reponse, respuesta, "
    "risposta, antwoord, resposta",
    Holds.CLAIM: "claim, claim text, statement, assertion, sentence, aussage",
    Holds.PASSAGE: "context, retrieved context, retrieval context, context text, passage, "
    "retrieved passage, source passage, cited passage, passage text, chunk, retrieved chunk, "
    "source text, retrieved text, snippet, excerpt, source excerpt, kontext, contexte, contexto",
    Holds.SOURCE: "source, citation, cited source, evidence, references, source document, "
    "source doc, source used, source cited, cited document, supporting evidence, "
    "retrieved document, quelle, quellen, fuente, fonte, bron",
    Holds.DOCUMENT: "document, document name, document title, document key, doc, doc name, "
    "policy name, policy document, document cited, "
    "source name, source title, source file, file, file name, policy, dokument, documento",
    Holds.QUOTE: "quote, quotation, exact quote, supporting quote, source quote, cited text, zitat",
    Holds.URL: "url, source url, document url, citation url, link, source link",
    Holds.DATE: "answered at, date answered, answer date, date, timestamp, date time, asked at, "
    "date asked, created at, created, time, datum, fecha",
    Holds.ID: "external id, answer id, response id, message id, id, trace id, run id, question id",
    Holds.MODEL: "model, model name, llm, modell, modele, modelo",
    Holds.PROMPT_VERSION: "prompt version",
    Holds.REQUESTER: "requester, requester id, asked by, asker, user id, user, user name, "
    "user email",
    Holds.GROUPS: "requester groups, user groups",
}


def _bare(heading: str) -> str:
    words = re.sub(r"\(.*?\)", "", heading[:100].casefold())
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", words))


_NAMES = [(_bare(name), holds) for holds, names in _HEADINGS.items() for name in names.split(",")]
_KNOWN = {
    spelling: (rank, holds)
    for rank, (name, holds) in enumerate(_NAMES)
    for spelling in (name, f"{name}s")
}
# Whoever asked or answered may be named first, as in "Copilot response".
_LAST_WORDS = {
    **dict.fromkeys(["question", "query"], Holds.QUESTION),
    **dict.fromkeys(["answer", "response", "reply"], Holds.ANSWER),
}
_OF_A_PERSON = re.compile(
    "expect|correct|refer|ideal|gold|truth|true|right|human|review|approv|suggest|target|desir"
)


def guess(headings: Sequence[str]) -> list[Holds]:
    """Only evidence can be in several columns."""
    columns = [Holds.NOTHING] * len(headings)
    names = (_bare(heading) if len(heading) <= 60 else "" for heading in headings)
    for (_, holds), at in sorted((_KNOWN[x], at) for at, x in enumerate(names) if x in _KNOWN):
        if holds in EVIDENCE or holds not in columns:
            columns[at] = holds
    by_last_word = list(map(_by_last_word, headings))
    for holds in {Holds.QUESTION, Holds.ANSWER}.difference(columns):
        if by_last_word.count(holds) == 1:
            columns[by_last_word.index(holds)] = holds
    return columns


def _by_last_word(heading: str) -> Holds | None:
    words = re.findall(r"[^\W_]+", heading[:100].casefold())
    if 1 < len(words) <= 3 and not _OF_A_PERSON.search(" ".join(words)):
        return _LAST_WORDS.get(words[-1])
    return None


def lack(columns: Sequence[Holds]) -> str:
    """Why no answers can be read with these columns, if none can."""
    if Holds.QUESTION not in columns:
        return "No column holds the question."
    if Holds.ANSWER not in columns and Holds.CLAIM not in columns:
        return "No column holds the answer, or its claims."
    for holds in Holds:
        if holds not in (Holds.NOTHING, *EVIDENCE) and columns.count(holds) > 1:
            return f"Only one column can be “{holds.label}”."
    return ""
