"""The words that make a figure a ceiling or a floor."""

from reviewer.support.english.phrases import Phrase, pattern

_FILL = r"(?: (?:of|about|approximately|the|a total of|once(?: every| an?)?|usa))?$"
_AT_MOST = pattern(
    r"(?:up to|within|at most|(?:not?|never) (?:\S+ ){0,3}(?:more than|later than|longer than"
    r"|exceed(?:ing)?)"
    r"|(?:less|fewer|shorter|lower|younger|smaller) than|under(?: the age)?|below|maximum"
    r"|(?:capped|tops out) at"
    rf"|limited to|as (?:many|much) as){_FILL}"
)
_AT_LEAST = pattern(
    r"(?:at least|(?:not?|never) (?:\S+ ){0,3}(?:less|fewer|earlier|sooner) than|minimum"
    r"|over(?: the age)?|above"
    rf"|(?:more|greater|larger|longer|higher|older) than|exceed(?:s|ing)?|in excess"
    rf"|start(?:s|ing)? (?:at|from)){_FILL}"
)
_THEN_AT_MOST = pattern(
    r"^(?:\S+ )?(?:or (?:less|fewer|under|below|lower)|at (?:the )?most|max(?:imum)?)"
)
_THEN_AT_LEAST = pattern(
    r"^(?:\S+ )?(?:or (?:more|over|above|higher|older|longer|greater)|at (?:the )?least|minimum)"
)


def bounded(sentence: Phrase, first: int, stop: int) -> tuple[str, int, int]:
    """For the figure in these words: "most", "least" or nothing, and its words with the bound."""
    opening = max(first - 7, 0)
    before, after = sentence[opening:first], sentence[stop : stop + 4]
    leading = [
        (at, bound)
        for bound, wanted in (("most", _AT_MOST), ("least", _AT_LEAST))
        for _, at, _ in before.matches(wanted)
    ]
    if leading:
        at, bound = min(leading)  # "No more than" holds "more than".
        return bound, opening + at, stop
    for bound, wanted in (("most", _THEN_AT_MOST), ("least", _THEN_AT_LEAST)):
        if words := after.first(wanted):
            return bound, first, stop + len(words)
    return "", first, stop
