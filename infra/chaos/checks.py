"""What must hold after any schedule. Each check yields what it finds wrong."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Iterator

from infra.chaos.cluster import ChaosCluster
from infra.chaos.load import TIMER_SECONDS
from nucleate import Memory
from nucleate.schemas import Snapshot
from nucleate.streams.core.pages import log_of
from nucleate.streams.kafka.consumer import scanning, spans_of


def is_quiet(cluster: ChaosCluster) -> bool:
    """Whether all is read, relayed and in Redis, and no timer is about to fire."""
    store = cluster.store
    if store.due_spaces(time.time() + TIMER_SECONDS):
        return False
    spans = asyncio.run(spans_of(cluster.address, cluster.address.topics.inputs))
    read = {each.name: each.offset for each in store.cursors(spans)}
    return (
        all(read.get(partition, 0) >= span.stop for partition, span in spans.items())
        and store.pending_outbox(spans) == ([], [])
        and not store.due_spaces(time.time() + TIMER_SECONDS)
        and has_every_snapshot(cluster)
    )


def has_every_snapshot(cluster: ChaosCluster) -> bool:
    keys = [cluster.snapshot_key(meta.name) for meta in cluster.store.metas()]
    return bool(cluster.redis.exists(*keys) == len(keys))


class Checks:
    def __init__(self, cluster: ChaosCluster) -> None:
        self._cluster, self._metas = cluster, cluster.store.metas()
        topics = cluster.address.topics
        self._signals: dict[str, dict[int, set[bytes]]] = defaultdict(lambda: defaultdict(set))
        self.records = asyncio.run(self._values(topics.intents, topics.insights))
        for value in self.records:
            signal = json.loads(value)
            self._signals[signal["space"]][signal["seq"]].add(value)

    async def _values(self, *topics: str) -> list[bytes]:
        spans = await spans_of(self._cluster.address, topics)
        async with scanning(self._cluster.address) as scanner:
            return [each.value or b"" async for records in scanner.batches(spans) for each in records]

    def failures(self) -> list[str]:
        return [*self._events(), *self._poisons(), *self._sequences(), *self._timers(), *self._folds()]

    def _events(self) -> Iterator[str]:
        sent = self._cluster.load.acknowledged
        yield from (
            f"events: {name} was never stored" for name in sent.keys() - {h.name for h in self._metas}
        )
        for meta in self._metas:
            rows = list(log_of(self._cluster.store, meta))
            if [row.position for row in rows] != list(range(1, meta.folded + 1)):
                yield f"events: {meta.name} has not folded each position of its log once"
            if [row.event_id for row in rows if not row.event_id.startswith("timer:")] != sent[meta.name]:
                yield f"events: the log of {meta.name} is not what was acknowledged, in that order"

    def _poisons(self) -> Iterator[str]:
        rejected = {
            json.loads(each)["origin"]
            for each in asyncio.run(self._values(self._cluster.address.topics.rejects))
        }
        yield from (
            f"rejects: the poison at {each} is not among them"
            for each in {*self._cluster.load.poisons} - rejected
        )

    def _sequences(self) -> Iterator[str]:
        for meta in self._metas:
            sent = self._signals[meta.name]
            if sorted(sent) != list(range(1, meta.seq + 1)):
                odd = sorted(sent.keys() ^ range(1, meta.seq + 1))
                yield f"signals: {meta.name} has a gap in seq, at {odd}"
            for row in self._cluster.store.signals(meta.name, 0, meta.seq):
                if sent.get(row.seq, set()) - {row.body.encode()}:
                    yield f"signals: {meta.name} sent another signal than the stored one as seq {row.seq}"

    def _timers(self) -> Iterator[str]:
        for space in self._cluster.load.timers:
            nudges = [json.loads(min(values))["nudge"] for values in self._signals[space].values()]
            if (fired := sum(bool(each and each["reason"] == "due") for each in nudges)) != 1:
                yield f"timers: that of {space} fired {fired} times"

    def _folds(self) -> Iterator[str]:
        cluster, saved = self._cluster, self._cluster.folder / "space.jsonl"
        with Memory(settings=cluster.settings) as clustered, Memory(cluster.folder / "embedded") as embedded:
            for meta in self._metas:
                if meta.refolding:
                    continue
                clustered.save(meta.name, saved)
                embedded.restore(saved)
                if clustered.export(meta.name) != embedded.export(meta.name):
                    yield f"graph: {meta.name} differs from an embedded fold of its log"
                version = {"generation": meta.generation, "position": meta.folded}
                body = cluster.redis.hget(cluster.snapshot_key(meta.name), "body")
                if not isinstance(body, bytes) or (
                    Snapshot.model_validate_json(body)
                    != embedded.context(meta.name).model_copy(update=version)
                ):
                    yield f"snapshots: that of {meta.name} is not current"
