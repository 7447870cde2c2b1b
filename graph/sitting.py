"""Sittings: stretches of talk without a long silence."""

from typing import Literal, NamedTuple

from nucleate.graph import tuning
from nucleate.graph.nodes.base import StoredNode
from nucleate.graph.step import Step, once_a_step


class Sitting(NamedTuple):
    """Times are seconds since 1970."""

    number: int
    first: float
    last: float

    def admits(self, when: float) -> bool:
        near = self.first - tuning.SITTING_SILENCE <= when <= self.last + tuning.SITTING_SILENCE
        return near and max(self.last, when) - min(self.first, when) <= tuning.SITTING_LENGTH


class Sittings(StoredNode):
    """The few that were last added to, latest first."""

    prefix = "sittings-"
    type: Literal["sittings"] = "sittings"
    count: int = 0
    open: tuple[Sitting, ...] = ()


@once_a_step
def sitting_of(step: Step) -> int:
    """The number of the sitting that the event falls in, opening one if need be."""
    sittings = step.space.single(Sittings)
    when = step.seconds
    joined = next((sitting for sitting in sittings.open if sitting.admits(when)), None)
    if joined is None:
        sittings.count += 1
        joined = Sitting(sittings.count, when, when)
    others = [sitting for sitting in sittings.open if sitting is not joined][: tuning.OPEN_SITTINGS - 1]
    sittings.open = (Sitting(joined.number, min(joined.first, when), max(joined.last, when)), *others)
    step.save(sittings)
    return joined.number
