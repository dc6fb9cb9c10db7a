"""A number, amount, unit, date or bound that differs from the source's, or is not there at all."""

from collections.abc import Iterator

from reviewer.support.comparison import Comparison, Doubt, contrast
from reviewer.support.english.figures import Figure
from reviewer.support.english.phrases import among, pattern, weight

_NEGATIVE = pattern("not|no|never|nor|unless|only")
_ANOTHER_CASE = pattern(r"[,;] (?:and|or|but|while|whereas)|;|and")
_ENDS_AT_ONCE = pattern("^(?:[,;] )?(?:and|or|but)")


def different_figures(comparison: Comparison) -> Iterator[Doubt]:
    if not comparison.figures:
        return
    cited = [figure for sentence in comparison.focus for figure in sentence.figures]
    # A figure that the claim repeats cannot be the one that it changed.
    spare = [x for x in cited if not any(_repeats(own, x) for own in comparison.figures)]
    for figure in comparison.figures:
        rival = _rival(figure, spare)
        others = (other for sentence in comparison.sentences for other in sentence.figures)
        if same := [other for other in cited if figure.is_given_by(other)]:
            yield from _in_other_terms(comparison, figure, same)
            if rival and _is_for_another_case(comparison, same[0], rival):
                yield _differs(0.6, figure, rival)
        elif _joins_two(figure, cited):
            continue
        elif any(map(figure.is_given_by, others)):
            if rival and rival.unit and not _is_restated_nearby(comparison, figure):
                yield _differs(0.55, figure, rival)
        elif rival:
            yield _differs(1, figure, rival)
        elif not any(map(figure.is_given_by, comparison.asked_figures)):
            detail = f"A figure the source does not give: {figure.phrase.quoted}"
            yield Doubt(_weight_alone(figure), "figure", detail, figure.phrase)


def _repeats(claimed: Figure, given: Figure) -> bool:
    return claimed.is_given_by(given) and claimed.is_implied <= given.is_implied


def _weight_alone(figure: Figure) -> float:
    if figure.is_implied:
        return 0.55 if figure.unit else 0
    may_count_a_list = not figure.unit and figure.values[0] <= 5
    return 0.4 if may_count_a_list else 0.8


def _joins_two(figure: Figure, cited: list[Figure]) -> bool:
    """As "13 to 18" joins "over 13" and "under 18"."""
    given = {value for other in cited if other.unit == figure.unit for value in other.values}
    return len(figure.values) == 2 and given.issuperset(figure.values)


def _rival(figure: Figure, spare: list[Figure]) -> Figure | None:
    """The source's figure for the same thing."""
    if figure.is_implied and not figure.unit:
        return None

    def likeness(other: Figure) -> tuple[float, ...]:
        return (
            other.unit == figure.unit,
            other.as_written == figure.as_written,
            other.is_implied == figure.is_implied,
            other.phrase.words[-1].stem == figure.phrase.words[-1].stem,
            weight(among(other.in_context.content, figure.in_context.senses)),
        )

    return max((x for x in spare if _are_comparable(figure, x)), key=likeness, default=None)


def _are_comparable(one: Figure, other: Figure) -> bool:
    if one.bound and one.bound == other.bound and not (one.unit and other.unit):
        return True
    if one.unit or other.unit:
        return one.unit == other.unit or one.as_written == other.as_written
    are_years = all(1500 < figure.values[0] < 2200 for figure in (one, other))
    return are_years or not one.counts.isdisjoint(other.counts)


def _is_for_another_case(comparison: Comparison, taken: Figure, rival: Figure) -> bool:
    """The source gives one day for email and three for post; the claim, three for email."""
    claimed = {word.stem for word in comparison.claim.content if word.weight == 1}
    own, other = _case(taken), _case(rival)
    return bool(
        rival.unit and own - other and claimed & (other - own) and not claimed & (own - other)
    )


def _case(figure: Figure) -> set[str]:
    following = figure.sentence[figure.stop :].split(_ANOTHER_CASE)[:1]
    return {word.stem for part in following if not part.has(_ENDS_AT_ONCE) for word in part.content}


def _is_restated_nearby(comparison: Comparison, figure: Figure) -> bool:
    claim = comparison.claim
    clause = next((each for each in claim.clauses if each.overlaps(figure.phrase)), claim)
    return any(map(figure.is_given_by, comparison.counterpart(clause).figures))


def _in_other_terms(comparison: Comparison, figure: Figure, same: list[Figure]) -> Iterator[Doubt]:
    """The number is right, but of other days, or half a range, or with the opposite bound."""
    if all(other.unit == "time" and _is_business(other) != _is_business(figure) for other in same):
        yield _differs(0.9 if figure.days else 0.55, figure, same[0])
    elif not figure.bound and all(len(other.values) > len(figure.values) for other in same):
        yield _differs(0.55 if figure.unit == same[0].unit != "" else 0, figure, same[0])
    elif figure.bound and all(other.bound not in ("", figure.bound) for other in same):
        # "Under 13 may not" and "must be at least 13" agree.
        is_turned = comparison.claim.has(_NEGATIVE) != comparison.focus[0].has(_NEGATIVE)
        has_own_no = any(each.phrase.has(_NEGATIVE) for each in (figure, *same))
        yield _differs(0.3 if is_turned and not has_own_no else 0.9, figure, same[0])


def _is_business(figure: Figure) -> bool:
    return figure.days == "business"


def _differs(strength: float, claimed: Figure, given: Figure) -> Doubt:
    return contrast(strength, "figure", claimed.phrase, given.in_context)
