"""Sittings, which are stretches of talk without a long silence, and the decaying weight of mentions."""

import math
from typing import Literal, NamedTuple

from nucleate.graph.core.clock import DAY, HOUR
from nucleate.graph.core.node import StoredNode
from nucleate.graph.core.step import Step, cached_per_step

SITTING_SILENCE = 0.5 * HOUR
SITTING_LENGTH = 2 * HOUR
OPEN_SITTINGS = 4
"""More than one, so that a backfill running beside live chat does not start a sitting at each switch."""


HALF_LIFE = 7 * DAY
"""The default, which a space's profile overrides."""

REPEAT_EXPONENT = 1.5
"""The nth mention of one sitting counts 1 / n**this: ten in a minute make 2.0, three on three days 2.7."""


class Sitting(NamedTuple):
    """Times are seconds since 1970."""

    number: int
    first: float
    last: float

    def admits(self, when: float) -> bool:
        near = self.first - SITTING_SILENCE <= when <= self.last + SITTING_SILENCE
        return near and max(self.last, when) - min(self.first, when) <= SITTING_LENGTH


class Sittings(StoredNode):
    """The sittings that most recently had an event, latest first."""

    prefix = "sittings-"
    type: Literal["sittings"] = "sittings"
    count: int = 0
    open: tuple[Sitting, ...] = ()


@cached_per_step
def enter_sitting(step: Step) -> int:
    """Add the event to the sitting that it falls in, or to a new one, and return the sitting's number.

    Each rule that counts a mention calls this, so an event that mentions nothing does not prolong a sitting.
    """
    sittings = step.space.single(Sittings)
    when = step.timestamp
    joined = next((sitting for sitting in sittings.open if sitting.admits(when)), None)
    if joined is None:
        sittings.count += 1
        joined = Sitting(sittings.count, when, when)
    others = [sitting for sitting in sittings.open if sitting is not joined][: OPEN_SITTINGS - 1]
    sittings.open = (Sitting(joined.number, min(joined.first, when), max(joined.last, when)), *others)
    step.save(sittings)
    return joined.number


class DecayingWeight(NamedTuple):
    """A sum that decays exponentially, stored as its value at one moment. Times are seconds since 1970."""

    value: float = 0.0
    as_of: float = -1e12
    sitting: int = 0
    mentions: int = 0
    half_life: float = HALF_LIFE

    def at(self, now: float) -> float:
        return self.value * self._left_after(now - self.as_of)

    def plus(self, weight: float, when: float, sitting: int) -> "DecayingWeight":
        """Add a mention. A late mention is decayed from its own time, so `as_of` never goes back."""
        mentions = self.mentions + 1 if sitting == self.sitting else 1
        added = weight / mentions**REPEAT_EXPONENT * self._left_after(self.as_of - when)
        return DecayingWeight(self.at(when) + added, max(self.as_of, when), sitting, mentions, self.half_life)

    def falls_to(self, level: float) -> float:
        """Return when the sum decays to `level`. As a sort key, this stays valid while time passes."""
        return self.as_of + self.half_life * math.log2(self.value / level)

    def _left_after(self, age: float) -> float:
        return math.exp2(-age / self.half_life) if age > 0 else 1.0
