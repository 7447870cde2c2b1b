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
    half_life: float = tuning.HALF_LIFE

    def at(self, now: float) -> float:
        return self.value * self._left_after(now - self.as_of)

    def plus(self, weight: float, when: float, sitting: int) -> "Mass":
        """Add a mention. A late one is decayed from its own time, and the sum's time never goes back."""
        mentions = self.mentions + 1 if sitting == self.sitting else 1
        added = weight / mentions**tuning.REPEAT_EXPONENT * self._left_after(self.as_of - when)
        return Mass(self.at(when) + added, max(self.as_of, when), sitting, mentions, self.half_life)

    def falls_to(self, level: float) -> float:
        """The moment at which it has this value. That orders masses, and needs no refreshing."""
        return self.as_of + self.half_life * math.log2(self.value / level)

    def _left_after(self, age: float) -> float:
        return math.exp2(-age / self.half_life) if age > 0 else 1.0
