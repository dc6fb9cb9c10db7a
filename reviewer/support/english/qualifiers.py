"""The words with which a sentence narrows or widens what it says."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reviewer.support.english.phrases import AUXILIARY, Phrase, pattern

_EXCEPTS = (
    r"unless|except(?:ing)?|with the exception of|other than|excluding|(?:apart|aside) from"
    r"|save (?:for|as|where|that)|but not(?! limited)"
)
_CONDITIONS = (
    r"(?:but )?only (?:if|when|where|after|once|upon|while|during|with|to the extent|in|pursuant)"
    r"|(?<!even )(?<!as )if(?! any )|provided(?: , however ,)? that"
    r"|(?<=[,;] )provided(?! by| for| in| to)|(?:so|as) long as"
    r"|in the event|in (?:the )?cases?(?: where| of| that)?|on (?:the )?condition|to the extent"
    r"|(?<!is )(?<!are )(?<!be )subject to|depending (?:on|upon)|contingent (?:on|upon)|^should"
    r"|but (?:\S+ ){0,2}(?:must|(?:ha(?:ve|s)|needs?) to)|assuming|on the basis that"
)
_CIRCUMSTANCES = (
    r"(?<!even )(?<!ie , )when(?:ever)?|where|once(?! (?:a|an|per|every|each) )|until|after"
    r"|(?<!based )(?<!binding )(?<!agreed )(?<!imposed )(?<!rely )(?<!relied )(?<!prohibition )upon"
    r"|before|prior to|during|while|^for(?! example| instance)"
    r"|(?<=, )for(?= (?!example|instance)(?:\w+ ){1,3},)|as required by"
    r"|with(?:out)?(?= (?:\S+ ){0,5}(?:approval|consent|permission|authori[sz]ation|notice))"
)
_LIMITS = (
    r"(?<!not )only|solely|exclusively|(?<!not )limited to"
    r"|(?:who|that)(?= (?:is|are|has|have|do|does) )"
)
_OPENS = pattern(
    f"(?P<exception>{_EXCEPTS})|(?P<condition>{_CONDITIONS})"
    f"|(?P<circumstance>{_CIRCUMSTANCES})|(?P<limit>{_LIMITS})"
)
_ANOTHER = pattern(r"(?<!or )(?<!and )(?:(?:only )?if|unless|except|where|when)")
_CLOSES = re.compile(
    r" (?:[;.()—]|: |then |but |so that "
    # A comma goes on into a list, such as "fire, flood or theft".
    rf"|, (?!or |(?:(?!{AUXILIARY} |you |we )\S+ ){{1,3}}(?:, )?(?:or|and) ))"
)
_MAIN_CLAUSE = re.compile(  # With no comma before it: "If it rains you may leave".
    r"(?<! and)(?<! or)(?<! that) (?:you|we) (?:will|must|shall|can|may|should) "
)
_ASIDE = re.compile(
    rf"(?: \w+){{1,3}} ,(?: \w+){{1,8}} , (?={AUXILIARY} )"
)  # "If we, the firm, can"
_LONGEST = 40

UNIVERSAL = pattern(
    r"(?<!not )(?<!at )(?:any|all|every(?! (?:\S+ )?(?:day|week|month|year)s?)|always)"
    r"|any(?:one|body|thing|where|time)"
    r"|every(?:one|body|thing|where)"
    r"|whatever|whenever|wherever|regardless|never|ever|unlimited"
    r"|without (?:exception|limit)"
)
DUTY = pattern("must|shall|should|(?:ha(?:ve|s)|needs?|required) to")
HEDGE = pattern(
    r"some|certain|sometimes|generally|usually|typically|normally|ordinarily|often"
    r"|(?<!at )(?<!the )most"
    r"|in general|as a rule|depending|conditions|exceptions?|eligible|qualifying"
)
CONTRAST = pattern(
    rf"{_EXCEPTS}|but|(?:al)?though|however|barring|otherwise|excluded|exempt|outside|less|minus"
)


class Qualifier(NamedTuple):
    kind: str  # "exception", "condition", "circumstance" or "limit"
    phrase: Phrase
    body: Phrase  # Without the words that open it.

    @property
    def is_weak(self) -> bool:
        """An "after" or "only" often just describes, where an "if" always restricts."""
        return self.kind in ("circumstance", "limit")


def qualifiers(sentence: Phrase) -> Iterator[Qualifier]:
    for found, first, stop in sentence.matches(_OPENS):
        phrase = up_to_pause(sentence, first, stop)
        if found.lastgroup == "circumstance":  # "After notice | if you are late" is two.
            body = phrase[stop - first :]
            phrase = phrase[
                : next((stop - first + at for _, at, _ in body.matches(_ANOTHER)), None)
            ]
        if body := phrase[stop - first :]:
            yield Qualifier(found.lastgroup or "", phrase, body)


def up_to_pause(sentence: Phrase, first: int, stop: int) -> Phrase:
    """The part of a sentence that these words open."""
    rest = f" {sentence[stop : stop + _LONGEST].plain} "
    aside = _ASIDE.match(rest)
    closings = _CLOSES.finditer(rest, aside.end() if aside else 2)
    # Before the main clause, ", and" can only go on to another requirement.
    ends = (x.start() for x in closings if first or not rest.startswith(" , and ", x.start()))
    end = next(ends, len(rest) - 1)
    if not (first or rest.startswith(" ,", end)) and (main := _MAIN_CLAUSE.search(rest, 2, end)):
        end = main.start()
    return sentence[first : stop + rest.count(" ", 0, end)]
