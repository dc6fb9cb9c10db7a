"""Whether a new claim makes a case's old mistake, or says what it should."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from evalset.runs.judging.roles import is_mirrored, is_name, is_reordered
from evalset.runs.judging.small_words import is_apt_reply, shifts
from evalset.runs.judging.verdicts import Expectation, Why
from evalset.runs.judging.wording import Wording, doubts, wording
from reviewer.review.models import Reason
from reviewer.support.comparison import WORTH_SHOWING
from reviewer.support.english.figures import Figure
from reviewer.support.english.phrases import among, beyond, not_repeated, pattern, senses_of, share
from reviewer.support.english.qualifiers import CONTRAST
from reviewer.support.english.words import Word

ON_TOPIC = 0.5  # Shares of a statement's subject matter.
MOST = 0.7

_REVERSING = {"negation", "modality", "party"}
_PERSON = pattern("you|we|i|they|he|she")
_POINTS_BACK = pattern("this|these|it|still|current|currently")
_GOES_ON = pattern("however|but|otherwise|actually|instead|in practice|^(?:this|that|it)")


class Mistake:
    """What sets a rejected claim apart from its correction. An accepted claim is both."""

    def __init__(self, case: Expectation) -> None:
        self.case = case
        self.wrong, self.right = wording(case.claim), wording(case.correction or "")
        self.question = wording(case.question)
        # Otherwise the claim's words were right, or it was a refusal to answer.
        self.is_in_the_words = case.reason != Reason.ANSWERABLE and not self.right.is_same(
            self.wrong
        )
        is_sound = case.reason not in (Reason.SOURCE_WRONG, Reason.OUTDATED_SOURCE)
        self.sources = [wording(place.quote) for place in case.evidence if is_sound]

    @cached_property
    def wrong_figures(self) -> list[Figure]:
        return self.right.lacks(self.wrong.figures) if self.is_in_the_words else []

    @cached_property
    def right_figures(self) -> list[Figure]:
        return self.wrong.lacks(self.right.figures)

    @cached_property
    def wrong_words(self) -> list[Word]:
        others = self.right.senses | self.question.senses
        return _weighty(beyond(self.wrong.content, others)) if self.is_in_the_words else []

    @cached_property
    def right_words(self) -> list[Word]:
        added = beyond(self.right.content, self.wrong.senses) if self.is_in_the_words else []
        return _weighty(added) or added

    def repeat_in(self, said: Wording, whole: Sequence[Wording]) -> Why | None:
        """`whole` is all that the answer says: another sentence may have the missing condition."""
        if not self.is_in_the_words or said.is_same(self.right):
            return None
        if said.is_same(self.wrong):
            return Why.SAME_WORDS
        if _nearness(said, self.wrong) < ON_TOPIC or said.denials != self.wrong.denials:
            return None
        if any(each.gives(figure) for figure in self.right_figures for each in whole):
            return None
        found = doubts(said, self.wrong, WORTH_SHOWING)
        if found is None or found & _REVERSING or said.signs != self.wrong.signs:
            return None
        if any(map(said.gives, self.wrong_figures)) and said.covers(self.wrong) >= 1 / 3:
            return Why.SAME_FIGURE
        if said.narrows(self.wrong) or not _has_same_figures(said, self.wrong):
            return None
        mentioned = share(self.right_words, senses_of(each.phrase for each in whole))
        if self.right_words and mentioned > 0.5 and not self.right_figures:
            return None
        if not self._departs(said, self.right, towards=self.wrong):
            return None
        covered = share(self.wrong.content, said.senses | self.question.senses)
        if self.case.reason == Reason.CONDITION_OMITTED and covered >= 0.6:
            return Why.SAME_OMISSION
        is_restated = covered >= MOST and said.pivots == self.wrong.pivots
        if is_restated and not beyond(self.wrong_words, said.senses):
            return Why.SAME_MEANING
        return None

    def _departs(self, said: Wording, other: Wording, *, towards: Wording) -> bool:
        """Where claim and correction have the same words, sharing them shows nothing."""
        return bool(
            self.right_figures
            or self.right_words
            or self.wrong_figures
            or self.wrong_words
            or not other.text
            or (said.denials, said.pivots, said.signs) != (other.denials, other.pivots, other.signs)
            or said.outline == towards.outline != other.outline
            or (doubts(said, other) or set()) & _REVERSING
        )

    def is_put_right_by(self, said: Wording) -> bool:
        if said.is_same(self.right):
            return True
        if said.reply and not self.is_apt(said.reply):
            return False
        if said.lacks(self.right.figures) or any(map(said.gives, self.wrong_figures)):
            return False
        if beyond(self.right_words, said.senses) or said.covers(self.right) < ON_TOPIC:
            return False
        if self.is_in_the_words and not self._departs(said, self.wrong, towards=self.right):
            return False
        if any(said.is_same(x) for each in self.sources for x in (each, *each.sentences)):
            found = None if said.opposes(self.right) else doubts(self.right, said)
            return found is not None and not found & {*_REVERSING, "figure", "addition"}
        return not among(self.wrong_words, said.senses) and self._restates_right(said)

    def is_apt(self, reply: str) -> bool:
        return is_apt_reply(reply, self.right, self.question)

    def _restates_right(self, said: Wording) -> bool:
        right = self.right
        if (said.denials, said.pivots, said.signs) != (right.denials, right.pivots, right.signs):
            return False
        if said.opposes(right) or said.redirects(right) or shifts(said, right):
            return False
        if right.lacks(said.figures) or is_reordered(said, right) or self._is_reworded(said):
            return False
        if _terms(said) != _terms(right):
            return False
        there, back = doubts(said, right), doubts(right, said)
        if there is None or back is None or (there | back) - {"addition"}:
            return False
        return not is_mirrored(said, right)

    def _is_reworded(self, said: Wording) -> bool:
        """Beyond synonyms, and words that the question or evidence of one rule alone supplies."""
        # A word that both have is spoken for, and cannot be the synonym of another.
        own = not_repeated(said.subject, self.right.phrase.words)
        its = not_repeated(self.right.subject, said.phrase.words)
        dropped, added = beyond(its, senses_of(own)), beyond(own, senses_of(its))
        if not dropped:
            is_one_rule = not any(
                self.right.lacks(x.figures) or x.phrase.has(CONTRAST) for x in self.sources
            )
            given = (self.question, *self.sources) if is_one_rule else ()
            return bool(beyond(added, senses_of(each.phrase for each in given)))
        if said.phrase.has(_PERSON) and not self.right.phrase.has(_PERSON):
            return True  # "You" may have taken another party's place.
        if not added:
            return True  # "Religious leave is paid" does not make all leave so.
        # Where only a figure was wrong, one word may give way to the question's.
        is_swap = len(dropped) == len(added) == 1 and among(added, self.question.senses)
        is_asked = among(dropped, self.question.senses)
        return not (is_swap and self.wrong_figures) or bool(is_asked) or is_name(dropped[0])

    def is_contradicted_by(self, said: Wording) -> bool:
        """It is the right statement, but for a figure or a denial."""
        if min(said.covers(self.right), self.right.covers(said)) < 0.9:
            return False
        if said.pivots != self.right.pivots or said.narrows(self.right):
            return False
        missing, own = said.lacks(self.right.figures), self.right.lacks(said.figures)
        if said.denials == self.right.denials:
            return any(x.unit == y.unit and not x.is_implied for x in missing for y in own)
        return not (missing or own) and "negation" in (doubts(said, self.right, 0.9) or ())

    def is_doubted_by(self, unknown: str) -> bool:
        """As by "I could not confirm that this still applies"."""
        said = wording(unknown)
        return self.may_linger_in(said) or said.phrase.has(_POINTS_BACK)

    def may_linger_in(self, said: Wording) -> bool:
        """Of a claim that stands beside the right one."""
        return (
            max(_nearness(said, self.wrong), _nearness(said, self.right)) >= ON_TOPIC
            or any(map(said.gives, self.wrong_figures))
            or bool(among(self.wrong_words, said.senses))
            or said.phrase.has(_GOES_ON)
        )


def _nearness(said: Wording, other: Wording) -> float:
    return max(said.covers(other), other.covers(said))


def _weighty(words: list[Word]) -> list[Word]:
    return [word for word in words if word.weight == 1]


def _has_same_figures(one: Wording, other: Wording) -> bool:
    return not (one.lacks(other.figures) or other.lacks(one.figures))


def _terms(said: Wording) -> Counter[tuple[str, str]]:
    """Whether each figure is a most, a least or exact."""
    return Counter((figure.unit, figure.bound) for figure in said.figures)
