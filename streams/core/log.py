"""Where events are appended: the one thing in which the two modes differ for a writer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nucleate.graph.core.log import LoggedEvent
from nucleate.schemas import Event, Receipt

BATCH_EVENTS = 1000
BATCH_BYTES = 4 * 1024 * 1024


class Submission(NamedTuple):
    """A valid event, and where the caller had it from, which a reject names."""

    event: Event
    origin: str
    imported: str | None = None
    """The file that it is ingested from, by which it can be forgotten."""


class Log(ABC):
    @abstractmethod
    def append(self, events: Sequence[Submission]) -> Receipt:
        """Return once the events are folded and durable."""

    @abstractmethod
    def send(self, events: Sequence[Submission]) -> list[str]:
        """Return the events' ids once they are durable, folded or not. One known to be refused has none."""

    @abstractmethod
    def catch_up(self, space: str) -> None:
        """Return once no refold of the space is under way."""

    @abstractmethod
    def close(self) -> None: ...


def in_batches(events: Iterable[LoggedEvent]) -> Iterator[list[LoggedEvent]]:
    """Cut events into batches by count and by size. It reads no event ahead of the batch that it yields."""
    batch: list[LoggedEvent] = []
    size = 0
    for logged in events:
        batch.append(logged)
        size += len(logged.body)
        if len(batch) == BATCH_EVENTS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
