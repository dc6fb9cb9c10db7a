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
    r"(?<!even )when(?:ever)?|where|once(?! (?:a|an|per|every|each) )|(?<!based )upon|until|after"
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
_CLOSES = re.compile(
    r" (?:[;.()—]|: |then |but |so that "
    # A comma goes on into a list, such as "fire, flood or theft".
    rf"|, (?!or |(?:(?!{AUXILIARY} |you |we )\S+ ){{1,3}}(?:, )?(?:or|and) ))"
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
        aside = _ASIDE.match(sentence.plain, found.end())
        closing = _CLOSES.search(sentence.plain, aside.end() if aside else found.end() + 2)
        rest = sentence.plain[found.end() : closing.start() if closing else None]
        end = stop + min(rest.count(" "), _LONGEST)
        if end > stop:
            yield Qualifier(found.lastgroup or "", sentence[first:end], sentence[stop:end])
