"""Numbers, in digits or in words."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
VALUES = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 3)},
    "first": 1,
    "second": 2,
    "fifteenth": 15,
    "twentieth": 20,
    "thirtieth": 30,
}
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_MULTIPLES = {"hundred": 100, "dozen": 12}
NUMBER_WORDS = {*VALUES, *_SCALES, *_MULTIPLES}

_tens, _small = _TENS.replace(" ", "|"), _SMALL.replace(" ", "|")
_UNDER_100 = (
    rf"(?:(?:{_tens})(?: (?:{_small}|first|second|{_ORDINALS.replace(' ', '|')}))?|{_small})"
)
_SCALE = f"(?:{'|'.join(_SCALES | _MULTIPLES)})"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,9})?"
NUMBER = (
    rf"(?:{_DIGITS}(?: {_SCALE})?"
    rf"|(?:{_UNDER_100}|a(?= {_SCALE} ))(?: {_SCALE}(?:(?: and)? {_UNDER_100})?){{0,4}}"
    r"(?: and a half)?)"
)
"""A pattern for lower-case words with one space between them."""


def value_of(number: str) -> float:
    total = part = 0.0
    for word in number.split():
        if word[0].isdigit():
            part += float(word.replace(",", ""))
        elif word in _MULTIPLES:
            part = (part or 1) * _MULTIPLES[word]
        elif word in _SCALES:
            total, part = total + (part or 1) * _SCALES[word], 0
        else:
            part += 0.5 if word == "half" else VALUES.get(word, 0)
    return total + part
