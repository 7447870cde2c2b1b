"""What to do with a record: fold it here, forward it to its space's partition, or reject it."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from typing import NamedTuple

from aiokafka.partitioner import murmur2

from nucleate.graph.core.log import LoggedEvent
from nucleate.graph.store.rows import RejectRow
from nucleate.schemas import Event, InvalidEventError, limits
from nucleate.schemas.decoding import decode
from nucleate.streams.core.admission import clamp_arrival
from nucleate.streams.core.codec import reject_of, reject_row
from nucleate.streams.kafka.sender import OutgoingRecord
from nucleate.streams.kafka.source_mapping import TopicSource, map_record

ORIGIN_HEADER = "nucleate-origin"
RECEIVED_HEADER = "nucleate-received"
IMPORTED_HEADER = "nucleate-imported"
LONGEST_ORIGIN = 300
EPOCH = datetime.fromtimestamp(0, UTC)
LATEST_MS = 200_000_000_000_000
"""A record's time past the year 8000 is no time at all."""


def partition_name(topic: str, number: int) -> str:
    """A partition goes by this name everywhere, and so does its cursor."""
    return f"{topic}:{number}"


def topic_of(partition: str) -> str:
    return partition.rpartition(":")[0]


def home_partition(topic: str, partition_count: int, space: str) -> str:
    """The partition that Java's and aiokafka's partitioners choose when the space's name is the key."""
    return partition_name(topic, (murmur2(space.encode()) & 0x7FFFFFFF) % partition_count)


def time_of(milliseconds: int) -> datetime:
    return EPOCH + timedelta(milliseconds=milliseconds)


class KafkaRecord(NamedTuple):
    partition: str
    offset: int
    timestamp_ms: int
    value: bytes | None
    headers: Sequence[tuple[str, bytes | None]]
    key: bytes | None = None

    def first_seen(self) -> tuple[str, int]:
        """Where and when the record entered Kafka, before any forwarding."""
        if self.headers:
            headers = dict(self.headers)
            origin, received = headers.get(ORIGIN_HEADER), (headers.get(RECEIVED_HEADER) or b"")[:20]
            if origin and received.isdigit() and int(received) < LATEST_MS:
                return origin[:LONGEST_ORIGIN].decode(errors="replace"), int(received)
        return self.arrival()

    def arrival(self) -> tuple[str, int]:
        stamp = self.timestamp_ms if 0 <= self.timestamp_ms < LATEST_MS else round(time.time() * 1000)
        return f"{self.partition}:{self.offset}", stamp

    def imported(self) -> str | None:
        name = dict(self.headers).get(IMPORTED_HEADER) if self.headers else None
        return name.decode(errors="replace")[: limits.LABEL_CHARACTERS] if name else None

    def mapped_by(self, sources: Sequence[TopicSource]) -> Event | None:
        """The default id is the record's offset and time, since a recreated topic counts from zero again."""
        topic, _, number = self.partition.rpartition(":")
        about = {
            "$topic": topic,
            "$partition": int(number),
            "$offset": self.offset,
            "$key": _text(self.key),
            "$headers": {name: _text(value) for name, value in self.headers or ()},
        }
        return map_record(sources, self.value, about, f"{self.partition}:{self.offset}@{self.timestamp_ms}")


def _text(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="backslashreplace")


def import_headers(imported: str | None) -> list[tuple[str, bytes]]:
    return [(IMPORTED_HEADER, imported.encode())] if imported else []


RouteResult = LoggedEvent | OutgoingRecord | RejectRow | None
"""None is for a record that a source's filter leaves out, and for an offset that holds no record."""


class Router:
    def __init__(self, topic: str, partition_count: int, sources: Sequence[TopicSource] = ()) -> None:
        self.topic = topic
        self.partition_count = partition_count
        self.sources = {one.topic: [each for each in sources if each.topic == one.topic] for one in sources}
        self.partition_of = lru_cache(maxsize=1 << 16)(partial(home_partition, topic, partition_count))

    def route(self, record: KafkaRecord) -> RouteResult:
        """Never raises: a record that made it raise would stop its partition for good."""
        sources = self.sources.get(topic_of(record.partition)) if self.sources else None
        origin, received = record.arrival() if sources else record.first_seen()
        try:
            if sources:
                if (event := record.mapped_by(sources)) is None:
                    return None
                return self._forwarded(event, event.canonical().encode(), origin, received)
            event = decode(record.value)
            if self.partition_of(event.space) == record.partition:
                return clamp_arrival(LoggedEvent.arrived(event, time_of(received), origin, record.imported()))
            return self._forwarded(event, record.value or b"", origin, received, record.imported())
        except InvalidEventError as error:
            refusal = error
        except Exception as error:
            refusal = InvalidEventError("failed", f"reading it raised {type(error).__name__}")
        return reject_row(
            reject_of(refusal, record.value or b"", origin, time_of(received)), record.partition
        )

    def _forwarded(
        self, event: Event, value: bytes, origin: str, received: int, imported: str | None = None
    ) -> OutgoingRecord:
        headers = [(ORIGIN_HEADER, origin.encode()), (RECEIVED_HEADER, b"%d" % received)]
        return OutgoingRecord(self.topic, event.space, value, headers + import_headers(imported))
