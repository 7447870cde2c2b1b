"""An operator's commands: backing up, restoring, moving cursors and adding partitions."""

import asyncio
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nucleate import wiring
from nucleate.graph.curation.retention import expired
from nucleate.settings import Settings, SettingsError
from nucleate.streams.backup import backup_file, loading
from nucleate.streams.backup.dump import BackupResult, BackupWriter
from nucleate.streams.backup.loading import finish_refolds, load
from nucleate.streams.kafka import cursors
from nucleate.streams.kafka.address import KafkaAddress
from nucleate.streams.kafka.catch_up import PartitionsAdded, grow_topic
from nucleate.streams.kafka.consumer import spans_of
from nucleate.streams.kafka.recovery import Recovery, RestoreResult
from nucleate.streams.kafka.routing import topic_of


@dataclass(frozen=True)
class CursorPosition:
    partition: str
    cursor: int | None
    oldest: int
    end: int


def back_up(settings: Settings, path: Path) -> BackupResult:
    topic = wiring.kafka_address(settings).topics.events if wiring.is_cluster(settings) else None
    with closing(wiring.open_store(settings)) as store:
        if not store.metas():
            raise backup_file.BackupError(
                "The store holds no space, so nothing was written over an earlier backup."
            )
        # Expired messages are forgotten first. On a cluster the workers do that; a backup waits for none.
        if not topic and (spaces := [meta.name for meta in store.metas() if expired(meta, time.time())]):
            with wiring.open_backend(settings) as backend:
                for space in spaces:
                    backend.forget_expired(space, time.time())
        return BackupWriter(store, topic, path).write()


def restore(settings: Settings, path: Path | None, *, accept_gaps: bool = False) -> RestoreResult:
    """Fill an empty store from a backup and from Kafka. Without a file, it uses only what Kafka has."""
    with ExitStack() as stack:
        backup = stack.enter_context(backup_file.opened(path)) if path else None
        header, recovery = backup.header if backup else backup_file.Header(), None
        if wiring.is_cluster(settings) or not backup:
            recovery = Recovery(_idle_cluster(settings), settings.source, header)
            asyncio.run(recovery.check_kafka(accept_gaps))
        store = stack.enter_context(closing(wiring.open_store_to_restore(settings, header.sealing)))
        loaded = load(store, backup.parts(store) if backup else ())
        if recovery:
            result = asyncio.run(recovery.catch_up(store, loaded, partial(wiring.processor, settings, store)))
        else:
            finish_refolds(wiring.processor(settings, store), store.metas())
            result = RestoreResult(loaded.spaces)
        loading.end_restore(store)
    return result


def cursor_positions(settings: Settings) -> list[CursorPosition]:
    spans = _spans(settings)
    with closing(wiring.open_store(settings)) as store:
        at = {name: offset for name, offset in cursors.offsets_in(store).items() if offset >= 0}
    return [CursorPosition(name, at.get(name), span.start, span.stop) for name, span in spans.items()]


def skip_gaps(settings: Settings, *, dry_run: bool = False) -> list[cursors.Gap]:
    """Move each cursor that is outside its partition to the oldest record there."""
    with closing(wiring.open_store(settings)) as store:
        # In this order, so that a running worker's cursor is never seen past the end.
        offsets = cursors.offsets_in(store)
        gaps = cursors.gaps(offsets, spans := _spans(settings))
        gaps = [gap for gap in gaps if gap in cursors.gaps(cursors.offsets_in(store), spans)]
        if not dry_run:
            cursors.move(store, {gap.partition: gap.oldest for gap in gaps})
    return gaps


def rewind(settings: Settings, topic: str, *, dry_run: bool = False) -> int:
    """Have a source's topic read again from its oldest record, and return how many offsets that is."""
    if topic not in {each.topic for each in settings.source}:
        raise SettingsError(f"No [[source]] in nucleate.toml has the topic {topic!r}.")
    spans = {name: span for name, span in _spans(settings).items() if topic_of(name) == topic}
    if not dry_run:
        _idle_cluster(settings)
        with closing(wiring.open_store(settings)) as store:
            cursors.move(store, {partition: span.start for partition, span in spans.items()})
    return sum(map(len, spans.values()))


def add_partitions(settings: Settings, count: int) -> PartitionsAdded:
    address = _idle_cluster(settings)
    with closing(wiring.open_store(settings)) as store:
        return asyncio.run(
            grow_topic(address, settings.source, store, partial(wiring.processor, settings, store), count)
        )


def _cluster(settings: Settings) -> KafkaAddress:
    if not wiring.is_cluster(settings):
        raise SettingsError("This is for a cluster. Set NUCLEATE_KAFKA, NUCLEATE_NEO4J and NUCLEATE_REDIS.")
    return wiring.kafka_address(settings)


def _idle_cluster(settings: Settings) -> KafkaAddress:
    asyncio.run(cursors.require_no_workers(address := _cluster(settings), settings.failover_seconds))
    return address


def _spans(settings: Settings) -> dict[str, range]:
    address = _cluster(settings)
    return asyncio.run(spans_of(address, [*address.topics.inputs, *(each.topic for each in settings.source)]))
