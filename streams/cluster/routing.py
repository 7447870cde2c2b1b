"""What to do with a record: fold it here, forward it to its space's partition, or reject it."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from aiokafka.partitioner import murmur2

from nucleate.graph.log import LoggedEvent
from nucleate.graph.store.rows import RejectRow
from nucleate.schemas import InvalidEventError, limits
from nucleate.schemas.decoding import decode
from nucleate.streams.cluster.sender import Outgoing
from nucleate.streams.codec import reject_of, reject_row

ORIGIN_HEADER = "nucleate-origin"
RECEIVED_HEADER = "nucleate-received"
IMPORTED_HEADER = "nucleate-imported"
LONGEST_ORIGIN = 300
EPOCH = datetime.fromtimestamp(0, UTC)
LATEST_MS = 200_000_000_000_000
"""A record's time past the year 8000 is no time at all."""


def lane_name(topic: str, partition: int) -> str:
    """A lane is one partition of one topic. Each has a cursor."""
    return f"{topic}:{partition}"


def time_of(milliseconds: int) -> datetime:
    return EPOCH + timedelta(milliseconds=milliseconds)


class Record(NamedTuple):
    lane: str
    offset: int
    timestamp_ms: int
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]]

    def first_seen(self) -> tuple[str, int]:
        """Where and when the record entered Kafka, before any forwarding."""
        if self.headers:
            headers = dict(self.headers)
            origin, received = headers.get(ORIGIN_HEADER), (headers.get(RECEIVED_HEADER) or b"")[:20]
            if origin and received.isdigit() and int(received) < LATEST_MS:
                return origin[:LONGEST_ORIGIN].decode(errors="replace"), int(received)
        stamp = self.timestamp_ms if 0 <= self.timestamp_ms < LATEST_MS else round(time.time() * 1000)
        return f"{self.lane}:{self.offset}", stamp

    def imported(self) -> str | None:
        name = dict(self.headers).get(IMPORTED_HEADER) if self.headers else None
        return name.decode(errors="replace")[: limits.LABEL_CHARACTERS] if name else None


def import_headers(imported: str | None) -> list[tuple[str, bytes]]:
    return [(IMPORTED_HEADER, imported.encode())] if imported else []


Fate = LoggedEvent | Outgoing | RejectRow


class Router:
    def __init__(self, topic: str, partitions: int) -> None:
        self.topic = topic
        self.partitions = partitions
        self.lane_of = lru_cache(maxsize=1 << 16)(self._lane_of)

    def _lane_of(self, space: str) -> str:
        """Where Java's and aiokafka's partitioners put the space's name as a key."""
        return lane_name(self.topic, (murmur2(space.encode()) & 0x7FFFFFFF) % self.partitions)

    def route(self, record: Record) -> Fate:
        """It never raises: a record that did would stop its partition for good."""
        origin, received = record.first_seen()
        try:
            event = decode(record.value)
            if self.lane_of(event.space) == record.lane:
                return LoggedEvent.arrived(event, time_of(received), origin, record.imported())
        except InvalidEventError as error:
            refusal = error
        except Exception as error:
            refusal = InvalidEventError("failed", f"reading it raised {type(error).__name__}")
        else:
            headers = [(ORIGIN_HEADER, origin.encode()), (RECEIVED_HEADER, b"%d" % received)]
            headers += import_headers(record.imported())
            return Outgoing(self.topic, event.space, record.value or b"", headers)
        return reject_row(reject_of(refusal, record.value or b"", origin, time_of(received)), record.lane)
