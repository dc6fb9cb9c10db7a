"""Text as search terms: lower-case stems without accents or filler words."""

import re
import threading
import unicodedata

import Stemmer

from spans.folding import spell_plainly

LONGEST_TERM = 40

# Scripts that are written without spaces are searched character by character.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?=\w)[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
# A clause number or a decimal is one term: 4.9.1 is not 9.1.4.
_INNER_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_ARABIC = re.compile("[\u0621-\u064a]")
_ARABIC_ARTICLE = re.compile("^(?:[وفبك]?ال|لل)(?=...)")
_ACCENTS = re.compile("[\u0300-\u036f\u0640\u064b-\u065f]")
_FILLER = re.compile(
    "a|an|and|are|as|at|be|by|do|does|for|from|how|i|in|is|it|my|of|on|or|s|that|the|this|to|"
    "was|we|what|with|you|your"
)


class _PerThread(threading.local):
    """Stemmers keep state between words."""

    def __init__(self) -> None:
        self.english, self.arabic = Stemmer.Stemmer("english"), Stemmer.Stemmer("arabic")


_local = _PerThread()


def terms(text: str) -> list[str]:
    """Two spellings that a quote may confuse give the same terms, or its text would be missed."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", spell_plainly(text).text).casefold())
    found = _WORD.findall(_INNER_POINT.sub("p", plain))
    words = [word[:LONGEST_TERM] for word in found if not _FILLER.fullmatch(word)]
    if _ARABIC.search(plain):
        words = [_arabic_stem(word) if _ARABIC.match(word) else word for word in words]
    return list(_local.english.stemWords(words))


def _arabic_stem(word: str) -> str:
    # The stemmer gives a word one stem with its article, and another without.
    return str(_local.arabic.stemWord(_ARABIC_ARTICLE.sub("", word)))
