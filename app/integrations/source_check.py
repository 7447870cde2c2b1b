"""Trying a `[[source]]` on sample records, in a memory that is thrown away."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from pydantic_core import from_json, to_json

from nucleate import wiring
from nucleate.charsets import CHUNK_BYTES, stream_as_utf8
from nucleate.importers.source import SourceError, is_comment, split_lines
from nucleate.memory import Memory
from nucleate.schemas import Intent, InvalidEventError
from nucleate.settings import FILE_NAME, Settings, SettingsError
from nucleate.streams.kafka.routing import KafkaRecord, partition_name, time_of
from nucleate.streams.kafka.source_mapping import RECORD_BYTES, TopicSource
from nucleate.streams.kafka.source_topics import sample

DOCUMENT_BYTES = 4 * RECORD_BYTES


def samples_in(path: Path, count: int) -> list[tuple[int, bytes]]:
    """The first records of JSON Lines, of a JSON list or of one object, each with its number."""
    try:
        with path.open("rb") as file:
            opening = file.read(DOCUMENT_BYTES)
            rest = iter(partial(file.read, CHUNK_BYTES), b"")
            return list(islice(_document(opening) or _lines(chain([opening], rest)), count))
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from None


def _document(content: bytes) -> list[tuple[int, bytes]]:
    try:
        whole = from_json(b"".join(stream_as_utf8([content], unicode_only=True)).decode("utf-8-sig"))
    except ValueError:
        return []
    return list(enumerate(map(to_json, whole if isinstance(whole, list) else [whole]), 1))


def _lines(chunks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    lines = split_lines(stream_as_utf8(chunks, unicode_only=True))
    return (line for line in lines if line.text.strip() and not is_comment(line.text))


@dataclass
class Tried:
    origin: str
    outcome: Literal["accepted", "repeated", "filtered", "rejected"]
    event: dict[str, Any] | None = None
    reason: str | None = None


@dataclass
class Trial:
    topic: str
    records: list[Tried] = field(default_factory=list)
    intents: dict[str, list[Intent]] = field(default_factory=dict)
    """By space."""


def try_sources(settings: Settings, topic: str | None, file: Path | None, count: int) -> list[Trial]:
    topics = list(dict.fromkeys(source.topic for source in settings.source))
    if not topics:
        raise SettingsError(f"There is no [[source]] in {FILE_NAME}. docs/sources.md shows one.")
    if topic not in (None, *topics) or (file and not topic and len(topics) > 1):
        raise SettingsError(f"Name the topic of a [[source]]: {', '.join(topics)}.")
    if not (file or settings.kafka):
        raise SettingsError("Set NUCLEATE_KAFKA to sample the topic, or give records with --file.")
    return [_trial(settings, each, file, count) for each in ([topic] if topic else topics)]


def _trial(settings: Settings, topic: str, file: Path | None, count: int) -> Trial:
    if file:
        partition, now = partition_name(topic, 0), round(time.time() * 1000)
        records = [
            KafkaRecord(partition, number, now, value, ()) for number, value in samples_in(file, count)
        ]
    else:
        records = asyncio.run(sample(wiring.kafka_address(settings), topic, count))
    trial, sources = Trial(topic), [source for source in settings.source if source.topic == topic]
    first_seen: dict[tuple[str, str | None], int] = {}
    with TemporaryDirectory() as scratch, Memory(scratch, settings=settings) as memory:
        for record in records:
            origin = f"{file or record.partition}:{record.offset}"
            trial.records.append(_tried(memory, sources, record, origin, first_seen))
        trial.intents = {each.name: memory.intents(each.name, status="all") for each in memory.spaces()}
    return trial


def _tried(
    memory: Memory,
    sources: Sequence[TopicSource],
    record: KafkaRecord,
    origin: str,
    first_seen: dict[tuple[str, str | None], int],
) -> Tried:
    try:
        event = record.mapped_by(sources)
    except InvalidEventError as error:
        return Tried(origin, "rejected", reason=str(error))
    if event is None:
        return Tried(origin, "filtered")
    # A worker dates it by its first record, and takes a later one with the same fields for a repeat.
    arrived = first_seen.setdefault((event.space, event.id), record.arrival()[1])
    event = event.model_copy(update={"at": event.at or time_of(arrived)})
    shown = {"type": event.type} | event.model_dump(mode="json", exclude_unset=True)
    receipt = memory.publish(event)
    if receipt.rejected:
        return Tried(origin, "rejected", shown, receipt.rejected[0].reason)
    return Tried(origin, "accepted" if receipt.accepted else "repeated", shown)
