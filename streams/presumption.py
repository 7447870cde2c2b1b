"""Saving a small batch its lookup for repeats, which is one of its two round trips to Neo4j."""

from collections.abc import Sequence

from nucleate.graph.checks import CHECKS
from nucleate.graph.log import LoggedEvent
from nucleate.schemas import Activity, Chat, Receipt, limits
from nucleate.streams.cache import SpaceCache

MOST_EVENTS = 16
MOST_NODES = 3000
"""A wrong guess has the batch's spaces loaded again."""

WARY_BATCHES = 200
"""Repeats come in runs, so this many batches after one are looked up."""


class Presumption:
    """That a batch's events are new. If one is not, Neo4j's constraint on node ids fails the whole commit."""

    def __init__(self, cache: SpaceCache) -> None:
        self._cache = cache
        self._wary = 0

    def fits(self, events: Sequence[LoggedEvent]) -> bool:
        if self._wary or not 0 < len(events) <= MOST_EVENTS or not all(map(_accepted_if_new, events)):
            return False
        spaces = self._cache.get({logged.event.space for logged in events})
        return sum(len(space.nodes) for space in spaces.values()) <= MOST_NODES

    def note(self, receipt: Receipt) -> None:
        met_before = receipt.repeated or any(reject.code == "conflict" for reject in receipt.rejected)
        self._wary = WARY_BATCHES if met_before else max(self._wary - 1, 0)


def _accepted_if_new(logged: LoggedEvent) -> bool:
    """A refusal stores no event, so the constraint would not tell that it should have been a repeat."""
    unchecked = isinstance(logged.event, Chat | Activity) and type(logged.event) not in CHECKS
    return unchecked and logged.at - logged.received <= limits.CLOCK_LEAD
