"""The few kinds of sentence that assert nothing. Each is recognised whole, or it is a claim."""

import re


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_AUXILIARY = _pattern(
    r"\b(?:is|are|am|was|were|be|been|has|have|had|do|does|did|can|cannot|could|may|might|must"
    r"|shall|should|will|would|needs?)\b|n't\b|'(?:re|ll|ve)\b|\b(?:it|that|there)'s"
)
_RULE = _pattern(
    r"\b(?:no|not|none|nothing|never|always|only|all|any\w+|every\w*|without|unless|except|yes"
    r"|free|ok|okay|fine|optional|mandatory|compulsory|obligatory|forbidden|exempt|due|paid"
    r"|(?:in|un|il)?(?:eligible|valid|legal|necessary|safe|available)|unlimited|welcome|void"
    r"|allow(?:s|ed)?|permit(?:s|ted)|requires?|appl(?:ies)|qualif(?:y|ies)|gets?|covers|pays"
    r"|\w+(?:able|ible)(?<!table)|\w{3,}ed(?<!related)(?<!detailed)(?<!provided)|skip|ignore|avoid"
    r"|don't|just|under|over|within|above|before|after)\b"
)
_AMOUNT = _pattern(r"[$€£¥₹%]|\d ?(?:hours?|days?|weeks?|months?|years?|usd|eur|gbp)\b")
_FIGURE = _pattern(
    r"[\d$€£¥₹%]|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|half|double"
    r"|twice)\b"
)
_SECOND_CLAUSE = _pattern(
    r"[,;:()—–.!?]| - |\b(?:so|but|therefore|thus|hence|because|since|though|although|however|yet"
    r"|while|whereas|then|meaning|means|implying|suggesting|indicating|making|leaving|assume|why"
    r"|except|besides|beyond|other than|apart from|against|(?<!say )(?<!know )which"
    r"|and (?:you|it|they|we|i|there|this|that)|go ahead|feel free)\b"
)
# "I don't see a problem with that" is a yes.
_REASSURANCE = _pattern(
    r" (?:an?|any|anything|the)(?: real| good| particular)?"
    r" (?:problem|issue|reason|harm|need|objection|concern|wrong)s?\b"
)
_ASSENT = _pattern(r"sure|certainly|of course|okay")
# Not ticks, crosses, thumbs or warning signs, which say yes or no.
_ORNAMENT = re.compile(
    "[😀-😊🙂🙏👋✨✈🏨🚗🚕🚆🍽💡💰💳💼📅📋📌📎📄📚📝🔍🔗\N{VARIATION SELECTOR-16}]"
)
_ENGLISH = _pattern(r"\b(?:the|and|of|to|is|are|you|for|not|must|may|with)\b")
_NOT_ENGLISH = _pattern(
    r"\b(?:der|die|das|und|ist|sind|nicht|für|le|les|des|est|sont|pas|une|el|los|las|para|que|il"
    r"|di|che|sono|non(?!-)|het|een|niet|zijn|não|são|och|är|og|ikke|nie|jest)\b"
)
_QUESTION_WORD = _pattern(r"\b(?:whether|if|how|what|when|where|who|which)\b")

_SOURCES = (
    r"(?:(?:the|these|my|our|your|this) )?(?:(?:provided|available|retrieved|given|supplied) )?"
    r"(?:sources?|documents?|documentation|context|passages?|excerpts?|search results|information"
    r"|materials?|knowledge base|text)(?: (?:provided|available|i have|i found))?"
)
_POLICY = r"(?:the|this|our|your) (?:\w+ ){0,2}(?:policy|policies|handbook|guidelines?|manual)"
_PREAMBLE = _pattern(
    r"(?:(?:hi|hello|hey|sure|certainly|of course|okay|however|also|unfortunately|sorry"
    r"|i(?:'m| am) (?:sorry|afraid)|i apologi[sz]e|(?:please )?note(?: that)?"
    r"|as an ai(?: language model| assistant)?"
    rf"|(?:based on|according to|from) (?:{_SOURCES}|{_POLICY}))\b[,:! —–-]*(?:but )?){{0,4}}"
)
_COURTESY = _pattern(
    r"|there|good (?:morning|afternoon|evening)|(?:that's an? )?(?:great|good|excellent) question"
    r"|(?:thanks|thank you)(?: for (?:asking|reaching out|(?:your|the) (?:question|message)))?"
    r"|(?:i(?:'m| am|'d be| would be) )?(?:happy|glad) to help(?: (?:you )?with (?:that|this))?"
    r"|i can help(?: you)?(?: with (?:that|this))?|(?:i )?hope (?:this|that|it) helps"
    r"|(?:please )?(?:feel free to (?:ask|reach out)|let me know)(?: if you(?: have| need| want"
    r"|'d like| would like)(?: (?:any|anything|more|other|further|additional|else|help|questions?"
    r"|details?|information|clarification|assistance))+"
    r"(?: (?:on|about|with) (?:any of )?(?:this|that|these))?)?"
    r"|would you like (?:me to (?:look into|help with) anything else|more (?:details?|information))"
    r"|if you have (?:any )?(?:more |other |further )?questions, (?:please |just )?"
    r"(?:let me know|(?:feel free to )?ask)"
    r"|is there anything else(?: i can help(?: you)? with)?|(?:best|kind) regards|good luck"
    r"|have a (?:good|great|nice) (?:day|trip)|(?:please )?try rephrasing(?: your question)?"
    r"|(?:please )?try (?:another|a different) (?:query|question)(?: or topic)?"
    r"|in (?:short|summary|brief)|to summari[sz]e|for example"
    r"|(?:let me|i'll) (?:check|look (?:that|this) up|search)"
    rf"(?: (?:{_SOURCES}|{_POLICY}))?(?: for you)?"
)
_SALUTATION = re.compile(r"(?:Hi|Hello|Hey|Dear),? [A-ZÀ-Þ][a-zà-ÿ]+[,!.]")
_ANNOUNCEMENT = _pattern(
    r"(?:here(?:'s| is| are)|below (?:is|are)) (?:the (?:rules|steps) (?:that apply|to follow)"
    r"|what (?:i found|you need to know"
    rf"|(?:{_SOURCES}|{_POLICY}) says?)(?: (?:about|on|in|regarding)\b)?)?(?P<topic>.*)"
)
_NOT = r"(?: not|n't)"
_LIMITATION = _pattern(
    rf"(?:(?:i|we)(?: could{_NOT}| cannot| can't| can not| did{_NOT}| do{_NOT}"
    rf"|(?:'m| am| was| were)(?: unable| not able|n't able) to) "
    r"(?:find|locate|determine|confirm|verify|tell|say|answer|know|see|help|assist"
    r"|(?:have|provide)(?: \w+){0,2} (?:information|details|data|access|answer|advice))"
    r"|i (?:found|have) no (?:\w+ )?(?:information|details|mention)"
    r"|i(?:'m| am) not (?:sure|certain)"
    rf"|{_SOURCES} do(?:es)?{_NOT} (?:cover|contain|include|provide|answer)"
    rf"|(?:{_SOURCES}|{_POLICY}) (?:do(?:es)?{_NOT} (?:say|state|mention|specify|address|discuss"
    r"|(?:contain|include|provide)(?: \w+)? (?:information|details))"
    r"|says? nothing|(?:is|are) silent)"
    rf"|none of {_SOURCES} (?:mentions?|says?|address(?:es)?|covers?|specif(?:y|ies))"
    r"|there is (?:no|not enough) information"
    r"|(?:the requested|that|this) information (?:is|was) not (?:available|found) in"
    r"|no (?:relevant )?information (?:is available|was found)"
    r"|it(?:'s| is) (?:unclear|not clear))\b(?P<topic>.*)"
)
_LABEL = (
    r"(?:polic(?:y|ies)|rules?|steps?|summary|overview|process|procedure|notes?|points|details"
    r"|requirements|guidelines|information|options|limits|answer|takeaways|breakdown)"
)
_LABEL_WORDS = _pattern(
    rf"(?:[a-zà-ÿ'-]+ ){{0,4}}{_LABEL}"
    r"|(?:how to|what to) [a-z]+(?: [a-z]+){0,3}|(?:an? |the )?[a-zà-ÿ'-]+(?: [a-zà-ÿ'-]+)?"
)
# Two words can tell as much as a sentence: "Keep receipts", "Miles expire", "Overtime unpaid".
_SHORT_STATEMENT = _pattern(
    r"(?:keep|fly|use|submit|send|ask|take|bring|buy|choose|stay|drive|go|tell|notify|inform"
    r"|attach|save|spend|sign|apply|approve|obtain|wait|wear|delete|destroy|retain|disclose|share"
    r"|accept|refuse|expect|follow|read|stop|cancel|rent|reserve|give|make|let|charge|call) \S+"
    r"|(?:book|pay|claim|report|travel|work|file|return|tip|check)"
    r" (?:\w+ly|early|late|ahead|online|first|economy|business|cash|now|them|it|\w+sel(?:f|ves))"
    r"|book \S+|(?:claim|report|file|return) \w+[^\Ws]s"
    # A noun that describes another is singular, so after a plural comes a verb.
    r"|(?:you|we|they|it|people|children|(?!sales|\w+ics )\w{2,}[^\Wsuia]s|taxis|visas)"
    r" (?!\w+(?:[^\Ws]s|ing|tion|ment|ance|ity)$|usage|program|package|team|account)\S+"
    r"|\S+ (?:(?:expire|lapse|count|matter|appl(?:y|ie)|fl(?:y|ie)|accrue|decide|approve|continue"
    r"|suffice|win|lose|keep|stay|remain|carr(?:y|ie)|vest|qualify|get|end|stop|differ)s?"
    r"|unpaid|prepaid|repaid|withheld|kept|lost|taken|given|waived|extra|out"
    r"|(?!family|supply|assembly)\w{3,}ly)"
)
_JOINING_WORDS = _pattern(r" (?:and|or|of|for|on|about|regarding|&) |, | / ")
_NUMBERING = _pattern(r"^(?:(?:step|part|option) \d{1,2}\b[.:]?|\d{1,2}[.)]) ?")
_SOURCE_LIST = _pattern(r"(?:sources?|references?|citations?|footnotes?)(?: used| cited)?")


def is_connecting(sentence: str) -> bool:
    """A greeting, a farewell, or words that only say that an answer follows."""
    words = _after_preamble(sentence)
    if announcement := _ANNOUNCEMENT.fullmatch(words):
        topic = announcement["topic"].strip()
        return not topic or _is_topic(topic)
    return bool(_COURTESY.fullmatch(words) or _SALUTATION.fullmatch(sentence))


def is_limitation(sentence: str) -> bool:
    """It says what is not known, and draws no conclusion from that."""
    if not (limitation := _LIMITATION.fullmatch(_after_preamble(sentence))):
        return False
    topic = re.sub(r"\b(?:in|for) 20\d\d\b|\bi have\b", "", limitation["topic"], flags=re.I)
    subject, *question = _QUESTION_WORD.split(topic, maxsplit=1)
    verbs_allowed = 1 if question else 0  # "whether rail is covered" asks; a second verb tells.
    return not (
        _FIGURE.search(topic)
        or _SECOND_CLAUSE.search(topic)
        or _REASSURANCE.match(topic)
        or _AUXILIARY.search(subject)
        or re.search(r"\band\b.* \w+ \w+ \w+", topic)
        or len(_AUXILIARY.findall(re.sub(r"\bbe(?:en)?\b", "", topic))) > verbs_allowed
    )


def is_title(heading: str) -> bool:
    """It names a topic, or asks about one."""
    words = _NUMBERING.sub("", _bare(heading))
    if words.endswith("?") and _QUESTION_WORD.match(words):
        return not (_FIGURE.search(words) or _SECOND_CLAUSE.search(words[:-1]))
    return not words or words.lower() == "what you need to know" or _is_topic(words)


def is_assent(sentence: str) -> bool:
    return bool(_ASSENT.fullmatch(_bare(sentence)))


def is_in_another_language(text: str) -> bool:
    """One in the Latin alphabet, where two words that give a rule look like an English title."""
    return len(_NOT_ENGLISH.findall(text)) > len(_ENGLISH.findall(text))


def is_one_word(heading: str) -> bool:
    return " " not in _NUMBERING.sub("", _bare(heading))


def opens_source_list(line: str) -> bool:
    return bool(_SOURCE_LIST.fullmatch(_bare(line)))


def could_be_reference(entry: str) -> bool:
    """A title may have a year or a section number, but no amount, verb or rule."""
    words = re.sub(r"https?://\S+|\b(?:updated|revised|accessed)\b", "", _bare(entry), flags=re.I)
    is_short = len(words.split()) <= 12
    return is_short and not any(sign.search(words) for sign in (_AUXILIARY, _RULE, _AMOUNT))


def stands_alone(item: str) -> bool:
    """Whether a list item is a sentence, and not the end of its lead-in's."""
    is_finished = item.endswith((".", "!", "?")) or bool(_AUXILIARY.search(item))
    return is_finished and len(item.split()) > 3 and not item[0].islower()


def _is_topic(words: str) -> bool:
    if any(sign.search(words) for sign in (_AUXILIARY, _RULE, _FIGURE)):
        return False
    names = _JOINING_WORDS.split(words)
    if not _QUESTION_WORD.match(words) and any(map(_opens_with_statement, names)):
        return False
    return len(names) <= 3 and all(map(_LABEL_WORDS.fullmatch, names))


def _opens_with_statement(name: str) -> bool:
    """A last word such as "policy" takes no part in one: "Use policy" gives no order."""
    words = re.sub(rf" {_LABEL}$", "", name, flags=re.I).split()
    return bool(_SHORT_STATEMENT.fullmatch(" ".join(words[:2])))


def _after_preamble(sentence: str) -> str:
    return _PREAMBLE.sub("", _bare(sentence), count=1).rstrip("?,")


def _bare(text: str) -> str:
    words = re.sub(r"[*_]", "", _ORNAMENT.sub("", text) or text).replace("’", "'")
    return " ".join(words.split()).rstrip(".!: ")
