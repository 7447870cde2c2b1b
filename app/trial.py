"""Trying a `[[source]]` on sample records, in a memory that is thrown away."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from nucleate import wiring
from nucleate.memory import Memory
from nucleate.schemas import Intent, InvalidEventError
from nucleate.settings import FILE_NAME, Settings, SettingsError
from nucleate.streams.cluster.routing import Record, lane_name, time_of
from nucleate.streams.cluster.sourcing import sample
from nucleate.streams.mapping.samples import samples_in
from nucleate.streams.mapping.source import TopicSource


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
        lane, now = lane_name(topic, 0), round(time.time() * 1000)
        records = [Record(lane, number, now, value, ()) for number, value in samples_in(file, count)]
    else:
        records = asyncio.run(sample(wiring.kafka_address(settings), topic, count))
    trial, sources = Trial(topic), [source for source in settings.source if source.topic == topic]
    first_seen: dict[tuple[str, str | None], int] = {}
    with TemporaryDirectory() as scratch, Memory(scratch, settings=settings) as memory:
        for record in records:
            origin = f"{file or record.lane}:{record.offset}"
            trial.records.append(_tried(memory, sources, record, origin, first_seen))
        trial.intents = {each.name: memory.intents(each.name, status="all") for each in memory.spaces()}
    return trial


def _tried(
    memory: Memory,
    sources: Sequence[TopicSource],
    record: Record,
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
