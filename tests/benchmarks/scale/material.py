"""The invented documents and answers. Each follows from its number, so any process can make it."""

import random
from functools import cache
from itertools import accumulate

from tests.benchmarks.invented import Writer
from tests.workspace import claim, quoting

TEAMS = [f"team-{number}" for number in range(100)]
ALL_GROUPS = ["compliance", "legal", *TEAMS]
CLAIMS_EACH, CLAIMS_TO_A_DOCUMENT = 5, 50

# Numbers of documents. The lower its number, the more a document is cited.
HANDBOOK, POPULAR_AND_REVISED, OF_THE_SMALL_TEAM, LARGE = 0, 3, 42, 99
REVISED_EVERY, LARGE_EVERY = 50, 1000

_writer = Writer(seed=0)


def key_of(number):
    return f"policy-{number}"


def groups_of(number):
    """Each team may read one document in a hundred."""
    team = TEAMS[number % len(TEAMS)]
    return [team, "legal"] if number // len(TEAMS) % 4 == 1 else [team]


def is_revised(number):
    return number % REVISED_EVERY == POPULAR_AND_REVISED


@cache
def policy(number):
    """Its text and sentences: 1 MB for one in a thousand, 20 KB for some, and 1 or 2 KB."""
    _writer.random.seed(number)
    if number % LARGE_EVERY == LARGE:
        return _writer.policy(1000)
    return _writer.policy(20 if number < 50 or number % 100 == 50 else 1 + number % 2)


def revision_of(number):
    text, sentences = policy(number)
    return text.replace(sentences[-1], sentences[-1].replace(" must ", " should "))


@cache
def _popularity(documents):
    """Zipf's law: among 20,000, the first has 2% of the citations."""
    return list(accumulate(1 / (rank + 5) for rank in range(documents)))


class Answers:
    def __init__(self, documents, seed=None):
        self.documents, self.random = documents, random.Random(seed)

    def document(self):
        weights = _popularity(self.documents)
        return self.random.choices(range(self.documents), cum_weights=weights)[0]

    def usual(self, number=None):
        """Five claims that pass the gate today. Some answers also cite the handbook."""
        if number is not None:
            return self._citing(number, number)
        while is_revised(number := self.document()):
            pass
        return self._citing(number, self._second_to(number))

    def past(self, count, month):
        """Also some that are declined, blocked or of high risk, or cite what was since revised."""
        topical = [self.document() for _ in range(1 + count // 4)]
        return [self._past(self.random.choice(topical), month) for _ in range(count)]

    def _past(self, number, month):
        answer, luck = self._citing(number, self._second_to(number)), self.random.random()
        answer |= {"model": f"model-{1 + month // 4}", "prompt_version": f"v{1 + month}"}
        answer["requester"] = {"id": f"asker-{self.random.randrange(2000)}"}
        if luck < 0.02:
            answer["claims"] = []
        elif luck < 0.04:
            answer["claims"][0]["citations"][0]["quote"] = "These words are in no document."
        elif luck < 0.09:
            answer["risk"] = "high"
        return answer

    def _second_to(self, number):
        return HANDBOOK if self.random.random() < 0.15 else number

    def _citing(self, number, second):
        quotes = [(x, number) for x in self.random.sample(policy(number)[1], CLAIMS_EACH)]
        if second != number:
            quotes[-1] = self.random.choice(policy(second)[1]), second
        claims = [claim(self._reworded(quote), quoting(quote, key_of(n))) for quote, n in quotes]
        topic = " ".join(quotes[0][0].split()[1:5])
        question = f"What about {topic}, in case {self.random.getrandbits(40)}?"
        return {"question": question, "claims": claims}

    def _reworded(self, quote):
        """One in five says what its source does not."""
        return quote.replace(" must ", " may " if self.random.random() < 0.2 else " has to ")
