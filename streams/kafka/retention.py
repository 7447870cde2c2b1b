"""How long Nucleate's own topics keep a record.

Kafka's retention deletes by age, read or not. So it is switched off, and workers delete what has been read.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pydantic import BaseModel

from nucleate.graph.core.clock import DAY

SWEPT_FACT = "swept:{}"
"""The fact that holds the `SweepState` of the topics with this prefix."""

LONGEST_SWEEP_SECONDS = 4 * 3600
SHORTEST_SWEEP_SECONDS = 1
BROKER_DELAY_SECONDS = 2 * 3600
"""Allows for the broker's retention check, every 5 minutes by default, and for a producer's fast clock."""

EARLIER_DEFAULT_DAYS = 30
"""Topics that Nucleate created before workers deleted records have this as their `retention.ms`."""


def sweep_seconds(keep_seconds: float) -> float:
    """The time between two sweeps. To keep for 0 seconds is to keep for ever."""
    return max(SHORTEST_SWEEP_SECONDS, min(keep_seconds / 4 or LONGEST_SWEEP_SECONDS, LONGEST_SWEEP_SECONDS))


def swept_config(keep_seconds: float) -> dict[str, str]:
    """The configuration of a topic whose records the workers delete."""
    return {"retention.ms": "-1", "segment.ms": str(round(1000 * sweep_seconds(keep_seconds) / 2))}


@dataclass(frozen=True)
class TopicConfig:
    values: Mapping[str, str]
    overrides: Mapping[str, str]
    """Those values that the topic has of its own, and not from the broker."""

    def seconds(self, name: str) -> float:
        return int(self.values[name]) / 1000

    @property
    def deletes(self) -> bool:
        return "delete" in self.values["cleanup.policy"]

    @property
    def swept(self) -> bool:
        short_segments = self.seconds("segment.ms") <= LONGEST_SWEEP_SECONDS / 2
        return self.deletes and self.seconds("retention.ms") < 0 and short_segments

    def to_be_swept(self, keep_seconds: float) -> bool:
        """A retention that Nucleate would not have given it is an administrator's choice, and stands."""
        ours = {round(keep_seconds * 1000), EARLIER_DEFAULT_DAYS * DAY * 1000}
        return self.swept or (self.deletes and int(self.values["retention.ms"]) in ours)


class SweepState(BaseModel):
    """What one sweep leaves for the next, and for receipts. Times are in seconds since 1970."""

    keep_seconds: float = 0
    rolled_at: float
    """When the servers were last made to start new files."""

    read: dict[str, list[tuple[float, int]]] = {}
    """For each partition, oldest first: a time, and the offset that the workers had reached by then.

    A record's own time would not do, since its producer may give it any.
    """

    markers: dict[str, int] = {}
    """For each partition, the offset of the last marker that a sweep wrote."""

    behind: list[str] = []
    """The consumer groups that have left records unread for a whole sweep."""

    failure: str | None = None

    def end_of(self, partition: str, span: range) -> int:
        """The offset past the last record. No consumer has to pass a marker of ours that follows it."""
        return span.stop - (self.markers.get(partition) == span.stop - 1)

    def note(self, reached: Mapping[str, int], now: float) -> None:
        for partition, offset in reached.items():
            # Higher offsets are of a topic that has been recreated, or of a cursor that was moved back.
            earlier = [each for each in self.read.get(partition, []) if each[1] <= offset]
            is_new = offset > (earlier[-1][1] if earlier else 0)
            needed = [each for each in earlier if each[0] > now - self.keep_seconds]
            self.read[partition] = earlier[-len(needed) - 1 :] + ([(now, offset)] if is_new else [])

    def reached_by(self, partitions: Collection[str], moment: float) -> dict[str, int]:
        return {
            partition: max((offset for at, offset in self.read.get(partition, []) if at <= moment), default=0)
            for partition in partitions
        }


def seconds_kept(config: TopicConfig, state: SweepState | None) -> float | None:
    """How long a record that has been read by now can stay in the broker's files. None is without limit."""
    delay = config.seconds("segment.ms") + config.seconds("file.delete.delay.ms") + BROKER_DELAY_SECONDS
    if not config.swept:
        kept = config.seconds("retention.ms")
        return kept + delay if config.deletes and kept >= 0 else None
    if not (state and state.keep_seconds):
        return None
    # One sweep closes the record's segment, one notes that all of it was read, and one deletes it.
    return state.keep_seconds + 3 * sweep_seconds(state.keep_seconds) + delay
