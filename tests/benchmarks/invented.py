"""Seeded nonsense with the shape of policies and answers."""

import random
from itertools import accumulate, product

GROUPS = [f"team-{number}" for number in range(20)]

_SYLLABLES = ["ba", "cor", "den", "fi", "gal", "hu", "jon", "ka", "lem", "mo", "nur", "pi", "quo"]
_SYLLABLES += ["ra", "sul", "tem", "vo", "wen", "xi", "yar", "zu", "bri", "clo", "dra", "ste"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = ["".join(each) for each in product(_SYLLABLES, repeat=3)]
        random.Random(0).shuffle(self.words)
        # Zipf's law, less the few filler words at its top that search leaves out.
        self._weights = list(accumulate(1 / (rank + 10) for rank in range(len(self.words))))

    def phrase(self, fewest, most):
        count = self.random.randint(fewest, most)
        return " ".join(self.random.choices(self.words, cum_weights=self._weights, k=count))

    def sentence(self):
        return f"The {self.phrase(4, 8)} must {self.phrase(4, 9)}."

    def policy(self, sections):
        """Markdown of about 1 KB a section, and its sentences."""
        parts, sentences = [f"# {self.phrase(2, 3).capitalize()} policy"], []
        for number in range(1, sections + 1):
            parts.append(f"## {number} {self.phrase(1, 3).capitalize()}")
            for _ in range(3):
                paragraph = [self.sentence() for _ in range(3)]
                sentences += paragraph
                parts.append(" ".join(paragraph))
            if number % 3 == 0:
                parts[-1] += f" This follows section {self.random.randint(1, sections)}."
        return "\n\n".join(parts), sentences
