"""Weight that decays in closed form, with diminishing returns inside one sitting."""

import math
from typing import NamedTuple

from nucleate.graph import tuning


class Mass(NamedTuple):
    """A decaying sum, known at one moment. Times are seconds since 1970."""

    value: float = 0.0
    as_of: float = -1e12
    sitting: int = 0
    mentions: int = 0

    def at(self, now: float) -> float:
        return self.value * _left_after(now - self.as_of)

    def plus(self, weight: float, when: float, sitting: int) -> "Mass":
        """Add a mention. A late one is decayed from its own time, and the sum's time never goes back."""
        mentions = self.mentions + 1 if sitting == self.sitting else 1
        added = weight / mentions**tuning.REPEAT_EXPONENT * _left_after(self.as_of - when)
        return Mass(self.at(when) + added, max(self.as_of, when), sitting, mentions)

    @property
    def rank(self) -> float:
        """Orders masses as their values do at any common moment, so it needs no refreshing."""
        return math.log2(self.value) + self.as_of / tuning.HALF_LIFE


def _left_after(age: float) -> float:
    return math.exp2(-age / tuning.HALF_LIFE) if age > 0 else 1.0
