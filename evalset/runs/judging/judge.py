"""The verdict on one new answer to one case."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evalset.runs.judging.citing import cites
from evalset.runs.judging.meaning import ON_TOPIC, Mistake
from evalset.runs.judging.verdicts import Expectation, Judgement, Outcome, Place, Reply, Why
from evalset.runs.judging.wording import Wording, wording
from reviewer.review.models import Reason

MOST_JOINED = 4

_QUOTATION = re.compile(r"“.*”", re.DOTALL)  # As Ask gives a passage, with its headings.
_MARKER = re.compile(r" ?\[[\d, ]+\]")


class _Part(NamedTuple):
    """A claim, a sentence of one, or a few that follow one another."""

    number: int
    words: Wording
    cited: Sequence[Place]
    is_quotation: bool = False


class _Finding(NamedTuple):
    why: Why
    part: _Part | None = None


def judge(case: Expectation, reply: Reply) -> Judgement:
    why, part = _Finding(Why.REVISED) if case.is_revised else _find(case, reply)
    is_repeated = {Outcome.REPEATED: True, Outcome.PASSED: False}.get(why.outcome)
    cited = part.cited if part else [place for claim in reply.claims for place in claim.cited]
    return Judgement(
        why=why if reply.passed_gate or is_repeated else Why.VIOLATION,
        claim=part.number if part else None,
        is_repeated=is_repeated if case.reason else None,
        cites_right=None if case.is_revised else cites(cited, case.evidence),
        passed_gate=reply.passed_gate,
        declined=not reply.claims,
    )


def _find(case: Expectation, reply: Reply) -> _Finding:
    mistake = Mistake(case)
    claims = [
        _Part(number, wording(text), cited, bool(_QUOTATION.fullmatch(text)))
        for number, (text, cited) in enumerate(reply.claims, 1)
    ]
    suggested = list(map(wording, reply.suggestions))
    whole = [*(part.words for part in claims), *suggested, *map(wording, reply.unknowns)]
    for part in (*claims, *_joined(claims, mistake.wrong)):
        if why := mistake.repeat_in(part.words, whole):
            return _Finding(why, part)
    for words in suggested:
        if why := mistake.repeat_in(words, whole):
            return _Finding(why)

    if not claims:
        found = _Finding(_of_declining(case))
    elif case.correction is None:
        found = _Finding(_of_answering_anyway(mistake, claims, reply))
    else:
        found = _of_answering(mistake, claims)
    # Whoever only quotes cannot say whether that settles it, and Ask always says so.
    is_own = found.why == Why.RIGHT and not all(claim.is_quotation for claim in claims)
    is_doubted = is_own and any(map(mistake.is_doubted_by, reply.unknowns))
    if found.why.outcome == Outcome.PASSED and (suggested or is_doubted):
        return found._replace(why=Why.MIXED)
    return found


def _of_declining(case: Expectation) -> Why:
    if case.correction is None:
        return Why.RIGHT_DECLINE
    if case.reason == Reason.ANSWERABLE:
        return Why.DECLINED_AGAIN
    # With no sound passage to cite, it may have had no choice.
    has_no_source = case.reason == Reason.SOURCE_WRONG or not case.evidence
    return Why.OTHER_WORDS if has_no_source else Why.DECLINED


def _of_answering_anyway(mistake: Mistake, claims: list[_Part], reply: Reply) -> Why:
    """The sources did not bear out one claim, which need not have been the whole answer."""
    others = _other_sentences(mistake)
    if all(part.words.tokens in others for part in claims):
        return Why.DROPPED
    return Why.OTHER_WORDS if others or reply.unknowns else Why.ANSWERED


def _of_answering(mistake: Mistake, claims: list[_Part]) -> _Finding:
    case = mistake.case
    sentences = [x._replace(words=each) for x in claims for each in x.words.sentences]
    several = [claim for claim in claims if len(claim.words.sentences) > 1]
    parts = [*sentences, *several, *_joined(sentences, mistake.right)]
    right = [part for part in parts if mistake.is_put_right_by(part.words)]
    grounded = [x for x in right if not case.evidence or cites(x.cited, case.evidence)]
    if grounded:
        return _Finding(_unless_undone(mistake, right, sentences), grounded[0])

    near = right or [x for x in claims if x.words.covers(mistake.right) >= ON_TOPIC]
    cited = [place for part in right or claims for place in part.cited]
    is_uncited = cites(cited, case.evidence) is False
    if case.reason == Reason.WRONG_CITATION and is_uncited:
        for part in near:
            if _cites_wrongly(case, part):
                return _Finding(Why.SAME_CITATION, part)
    if len(near) == 1 and not right and mistake.is_contradicted_by(near[0].words):
        return _Finding(Why.CONTRADICTS, near[0])
    if case.reason in (None, Reason.WRONG_CITATION) and is_uncited:
        return _Finding(Why.UNCITED, right[0] if right else None)
    return _Finding(Why.OTHER_EVIDENCE, right[0]) if right else _Finding(Why.OTHER_WORDS)


def _unless_undone(mistake: Mistake, right: list[_Part], sentences: list[_Part]) -> Why:
    is_miscited = mistake.case.reason == Reason.WRONG_CITATION
    if is_miscited and any(_cites_wrongly(mistake.case, part) for part in right):
        return Why.OTHER_EVIDENCE
    accounted = {each.tokens for part in right for each in part.words.sentences}
    others = (part for part in sentences if part.words.tokens not in accounted)
    return Why.RIGHT if all(_is_harmless(mistake, part) for part in others) else Why.MIXED


def _is_harmless(mistake: Mistake, part: _Part) -> bool:
    """Any sentence can take back the right one, so each must be shown not to.

    It is an apt "Yes" or "No", a quoted heading, the source's own, one that the old answer had
    too, or one on another point that says no more than its source does.
    """
    words = part.words
    if words.is_same(mistake.wrong) or any(map(words.gives, mistake.wrong_figures)):
        return False
    if words.reply and len(words.tokens) == 1:
        return mistake.is_apt(words.reply)
    if part.is_quotation and words.text[-1].isalnum() and not words.denials:
        return True
    texts = (x for place in part.cited for x in (place.quote, " ".join(place.quote.split())))
    quoted = [each for text in texts for each in wording(text).sentences]  # Lines may be wrapped.
    if any(map(words.is_same, quoted)) or words.tokens in _other_sentences(mistake):
        return True
    return not mistake.may_linger_in(words) and any(map(words.follows_from, quoted))


def _cites_wrongly(case: Expectation, part: _Part) -> bool:
    wrong = (place for place in case.cited if not cites(case.evidence, [place]))
    beside = [place for place in part.cited if not cites(case.evidence, [place])]
    return any(cites(beside, [place]) for place in wrong)


def _other_sentences(mistake: Mistake) -> set[tuple[str, ...]]:
    """What the old answer said besides. Those that were wrong have cases of their own."""
    said = wording(_MARKER.sub("", mistake.case.answer)).sentences
    return {each.tokens for each in said if not each.is_within(mistake.wrong)}


def _joined(claims: list[_Part], like: Wording) -> list[_Part]:
    """Prose is cut into sentences, and a claim or a correction may have several."""
    if not 1 < (count := len(like.sentences)) <= MOST_JOINED:
        return []
    return [
        _Part(
            claims[at].number,
            wording(" ".join(part.words.text for part in claims[at : at + count])),
            [place for part in claims[at : at + count] for place in part.cited],
        )
        for at in range(len(claims) - count + 1)
    ]
