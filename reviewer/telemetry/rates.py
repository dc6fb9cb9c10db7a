from collections.abc import Collection
from dataclasses import dataclass
from math import sqrt

_Z = 1.96


@dataclass(frozen=True)
class Rate:
    count: int
    total: int

    @property
    def percent(self) -> float:
        return 100 * self.count / self.total if self.total else 0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, in percent. It stays honest on a first week's small counts."""
        if not self.total:
            return 0, 100
        centre = self.count + _Z**2 / 2
        reach = _Z * sqrt(self.count * (self.total - self.count) / self.total + _Z**2 / 4)
        scale = 100 / (self.total + _Z**2)
        return max((centre - reach) * scale, 0), min((centre + reach) * scale, 100)


def kappa(agreed: Rate, verdicts: Collection[int]) -> tuple[float, float, float] | None:
    """Fleiss's, since any reviewer may be the first. `verdicts` counts each kind, over both votes.

    Its range is the rate's, with agreement by chance taken as known. None if all said one thing.
    """
    if sum(map(bool, verdicts)) < 2:
        return None
    chance = sum((count / sum(verdicts)) ** 2 for count in verdicts)
    value, low, high = (
        (x / 100 - chance) / (1 - chance) for x in (agreed.percent, *agreed.interval)
    )
    return value, max(low, -1), high
