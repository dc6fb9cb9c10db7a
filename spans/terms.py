"""Text as search terms: lower-case stems without accents or filler words."""

import re
import threading
import unicodedata

import Stemmer

LONGEST_TERM = 40

# Scripts that are written without spaces are searched character by character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_ACCENTS = re.compile("[\u00ad\u0300-\u036f]")
_FILLER = re.compile(
    "a|an|and|are|as|at|be|by|do|does|for|from|how|i|in|is|it|my|of|on|or|s|that|the|this|to|"
    "was|we|what|with|you|your"
)


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english")  # Stemmers keep state between words.


_local = _PerThread()


def terms(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    words = [word[:LONGEST_TERM] for word in _WORD.findall(plain) if not _FILLER.fullmatch(word)]
    return list(_local.stemmer.stemWords(words))
