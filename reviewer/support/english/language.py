"""Whether a text is in English, the only language that the checks cover."""

from collections.abc import Sequence

from reviewer.support.english.vocabulary import GRAMMAR, is_listed, listed
from reviewer.support.english.words import Word

_FOREIGN = frozenset(listed("foreign"))
_ONLY_ENGLISH = GRAMMAR - set(listed("ambiguous"))
_LAST_LATIN = "\u024f"
_ENOUGH_TO_TELL = 5
_SAMPLE = 100


def is_english(*texts: Sequence[Word]) -> bool:
    """None of them is in another language, and one at least is plainly English."""
    samples = (text[:: len(text) // _SAMPLE + 1] for text in texts)
    spelled = [[word for word in sample if word.form[0].isalpha()] for sample in samples]
    return any(map(_is_plainly_english, spelled)) and not any(map(_is_foreign, spelled))


def _is_plainly_english(words: list[Word]) -> bool:
    """One word such as "hotel" shows nothing, as many languages have it."""
    if any(word.form in _ONLY_ENGLISH for word in words):
        return True
    return _count_listed(words) > len(words) / 2


def _is_foreign(words: list[Word]) -> bool:
    other_script = sum(len(word.form) for word in words if word.form[0] > _LAST_LATIN)
    if other_script > 0.2 * sum(len(word.form) for word in words):
        return True
    common = _without_names(words)
    foreign = sum(word.form in _FOREIGN or not word.form.isascii() for word in common)
    english = _count_listed(common)
    if foreign > sum(word.form in _ONLY_ENGLISH for word in common) and foreign >= english / 2:
        return True
    return len(common) >= _ENOUGH_TO_TELL and english < 0.2 * len(common)


def _count_listed(words: list[Word]) -> int:
    return sum(len(x.form) > 1 and x.form.isascii() and is_listed(x.form) for x in words)


def _without_names(words: list[Word]) -> list[Word]:
    """Names belong to no language, nor does the "de la" in one."""
    return [
        word
        for at, word in enumerate(words)
        if (not word.is_capitalised and word.form not in ("de", "la", "van", "von"))
        or (word.form in _FOREIGN and not any(x.is_capitalised for x in words[at + 1 : at + 3]))
    ]
