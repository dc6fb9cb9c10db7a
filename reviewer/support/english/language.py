"""Whether a text is in English, the only language that the checks cover."""

from collections.abc import Sequence

from reviewer.support.english.vocabulary import is_listed, listed
from reviewer.support.english.words import Word

_FOREIGN = frozenset(listed("foreign"))
_LAST_LATIN = "\u024f"
_ENOUGH_TO_TELL = 5
_SAMPLE = 100


def is_english(*texts: Sequence[Word]) -> bool:
    """None of them is in another language, and one at least has an English word."""
    samples = (text[:: len(text) // _SAMPLE + 1] for text in texts)
    spelled = [[word for word in sample if word.form[0].isalpha()] for sample in samples]
    has_english = any(len(x.form) > 2 and is_listed(x.form) for text in spelled for x in text)
    return has_english and not any(map(_is_foreign, spelled))


def _is_foreign(words: list[Word]) -> bool:
    other_script = sum(len(word.form) for word in words if word.form[0] > _LAST_LATIN)
    if other_script > 0.2 * sum(len(word.form) for word in words):
        return True
    # Names belong to no language.
    common = [word.form for word in words if not word.is_capitalised]
    english = sum(len(form) > 1 and form.isascii() and is_listed(form) for form in common)
    foreign = sum(form in _FOREIGN or not form.isascii() for form in common)
    if foreign > english:
        return True
    return len(common) >= _ENOUGH_TO_TELL and english < 0.2 * len(common)
