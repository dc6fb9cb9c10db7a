"""The same words in another order can say who does what to whom quite differently."""

from itertools import combinations

from evalset.runs.judging.wording import Wording
from reviewer.support.english.vocabulary import PARTIES
from reviewer.support.english.words import Word


def is_name(word: Word) -> bool:
    return word.form in PARTIES or (word.is_capitalised and word.start > 0)


def is_reordered(said: Wording, right: Wording) -> bool:
    """Two parties, names or like figures that change places may have changed roles."""

    def order(text: Wording) -> list[tuple[str, object]]:
        named = filter(is_name, text.content)
        figures = ((f"in {x.unit}", x.values) for x in text.figures)
        return list(dict.fromkeys([*(("who", x.stem) for x in named), *figures]))

    places = {each: at for at, each in enumerate(order(said))}
    shared = [each for each in order(right) if each in places]
    pairs = [(a, b) for a, b in combinations(shared, 2) if a[0] == b[0]]
    is_turned = ("by" in said.tokens) != ("by" in right.tokens)
    return any(is_turned or places[a] > places[b] for a, b in pairs)


def is_mirrored(said: Wording, right: Wording) -> bool:
    """Two words change sides about a third. Only a passive, with its "by", does that harmlessly."""
    places = {word.stem: at for at, word in enumerate(said.content)}
    order = [places[word.stem] for word in right.content if word.stem in places]
    is_reversed = any(
        max(order[:at]) > order[at] > min(order[at + 1 :]) for at in range(1, len(order) - 1)
    )
    return is_reversed != (("by" in said.tokens) != ("by" in right.tokens))
